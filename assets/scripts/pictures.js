/** Pictures with maps of what their patches add to a score. */

import { html, reading, redraw, title } from "./dom.js";
import { clamp } from "./numbers.js";
import { saveMenu } from "./saving.js";

/** @typedef {{mean: number, patches: number[]}} PatchMap The patches are in hundredths, row by row. */
/** @typedef {{url: string, name: string, tagged: boolean | null}} Shown */
/** @typedef {{W: PatchMap[], M: PatchMap[], average: number, scores: number[], likeness: string}} StripMaps */
/** @typedef {import("./heatmap.js").Palette} Palette */

const GRID = 12; // patches a side
const OPACITY = 0.72; // of the strongest patches
const FULL = 0.99; // the quantile of the patches that gets the full colour
const LEAST_LIMIT = 50; // hundredths, so that a map which hardly moves the score stays pale
const [CROP, CROP_PIXELS] = [3, 44]; // a patch is shown amid its neighbours
const COLOURS = "Red patches raise the score, and blue ones lower it.";

/** @param {number} value */
const signed = (value) => `${value <= -0.005 ? "−" : "+"}${Math.abs(value).toFixed(2)}`;
/** @param {HTMLCanvasElement} canvas */
const penOf = (canvas) => /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));

/** @param {string} src */
async function loaded(src) {
  const image = html("img", { src });
  await image.decode();
  return image;
}

/**
 * The size of a patch that gets the full colour.
 * @param {PatchMap[]} maps
 */
export function limitOf(maps) {
  const sizes = Float32Array.from(maps.flatMap(({ patches }) => patches)).map(Math.abs);
  return Math.max(sizes.sort()[Math.floor(FULL * sizes.length)] ?? 0, LEAST_LIMIT);
}

/**
 * A picture in grey, so that the only colours are its map's.
 * @param {Palette} palette
 * @param {number} side Its longer one, in pixels.
 */
function mappedPicture({ signed: colours }, side) {
  const [canvas, grey] = [html("canvas", { role: "img", width: 4, height: 3 }), html("canvas")];
  const [cells, pixels] = [html("canvas", { width: GRID, height: GRID }), new ImageData(GRID, GRID)];
  let [url, isLoaded] = ["", false];

  function paint() {
    if (!isLoaded) return;
    penOf(canvas).drawImage(grey, 0, 0);
    penOf(cells).putImageData(pixels, 0, 0);
    penOf(canvas).drawImage(cells, 0, 0, canvas.width, canvas.height);
  }

  /** @param {string} wanted */
  async function load(wanted) {
    [url, isLoaded] = [wanted, false];
    const image = await loaded(wanted);
    if (url !== wanted) return;
    const shrink = side / Math.max(image.width, image.height);
    const [width, height] = [image.width, image.height].map((length) => Math.ceil(length * shrink));
    for (const each of [canvas, grey]) Object.assign(each, { width, height });
    const pen = penOf(grey);
    pen.drawImage(image, 0, 0, width, height);
    Object.assign(pen, { globalCompositeOperation: "saturation", fillStyle: "grey" }).fillRect(0, 0, width, height);
    Object.assign(pen, { globalCompositeOperation: "source-over", fillStyle: "#fff4" }).fillRect(0, 0, width, height);
    isLoaded = true;
    paint();
  }

  return {
    root: canvas,
    /**
     * @param {string} picture
     * @param {PatchMap | undefined} map
     * @param {number} limit
     * @param {string} description
     */
    draw(picture, map, limit, description) {
      pixels.data.fill(0);
      for (const [place, value] of map?.patches.entries() ?? []) {
        const [red, green, blue] = colours[value > 0 ? colours.length - 1 : 0];
        pixels.data.set([red, green, blue, 255 * OPACITY * clamp(Math.abs(value) / limit, 0, 1)], 4 * place);
      }
      canvas.ariaLabel = description;
      if (picture === url) paint();
      else load(picture);
    },
  };
}

/**
 * One picture beside its map.
 * @param {Palette} palette
 */
export function pictureWithMap(palette) {
  const [plain, mapped, words] = [html("img", { alt: "The picture" }), mappedPicture(palette, 320), reading()];
  return {
    root: html("div", { class: "with-map" }, plain, mapped.root, words),
    /**
     * @param {string | undefined} url
     * @param {PatchMap | undefined} map
     * @param {string} text What the map is of, or why there is none.
     */
    draw(url, map, text) {
      for (const each of [plain, mapped.root]) each.style.visibility = url ? "" : "hidden";
      words.textContent = map ? `${text} ${COLOURS}` : text;
      if (!url) return;
      plain.src = url;
      mapped.draw(url, map, limitOf(map ? [map] : []), text);
    },
  };
}

/**
 * Pictures, each above its shared and its specific map.
 * @param {Palette} palette
 * @param {Node[]} controls
 */
export function strip(palette, ...controls) {
  const [heading, words, grid] = [title(), reading(), html("div", { class: "tiles" })];
  const chart = html("div", { class: "chart" }, heading, grid, words, saveMenu());
  /** @type {{picture: Shown, score: HTMLElement, parts: {name: "W" | "M", view: ReturnType<typeof mappedPicture>, mean: HTMLElement}[]}[]} */
  let columns = [];

  /** @param {Shown} picture */
  function column(picture) {
    const parts = /** @type {const} */ (["W", "M"]).map((name) => {
      return { name, view: mappedPicture(palette, 144), mean: html("small") };
    });
    return { picture, parts, score: html("small") };
  }

  return {
    root: html("div", { class: "strip" }, ...controls, chart),
    /**
     * @param {Shown[]} pictures
     * @param {string} label
     */
    show(pictures, label) {
      redraw(heading, html("b", {}, `Where the weights for “${label}” look`));
      if (pictures.length === columns.length && pictures.every(({ url }, at) => url === columns[at].picture.url))
        return void columns.forEach((each, place) => (each.picture = pictures[place]));
      columns = pictures.map(column);
      const sides = ["Picture", "Shared W", "Specific M"].map((text) => html("b", {}, text));
      const tiles = columns.flatMap(({ picture: { url, name }, score, parts }) => [
        html("figure", {}, html("img", { src: url, alt: name, title: name }), score),
        ...parts.map(({ view, mean }) => html("figure", {}, view.root, mean)),
      ]);
      grid.replaceChildren(...sides, ...tiles);
    },
    /**
     * @param {StripMaps | undefined} maps
     * @param {string} text Which pictures these are, or why they have no maps.
     * @param {number} limit
     */
    draw(maps, text, limit) {
      for (const [place, { picture, score, parts }] of columns.entries()) {
        const tag = picture.tagged === null ? "unknown" : picture.tagged ? "tagged" : "not tagged";
        redraw(score, maps ? `${tag}: ${signed(maps.scores[place]).replace("+", "")}` : tag);
        for (const { name, view, mean } of parts) {
          const map = maps?.[name][place];
          view.draw(picture.url, map, limit, `The map of ${name} on ${picture.name}`);
          redraw(mean, !map ? "" : map.mean || map.patches.some(Boolean) ? signed(map.mean) : "no weights");
        }
      }
      const sum = `A score is that of the average picture, ${maps?.average.toFixed(2)}, plus the means of both maps.`;
      redraw(words, maps ? `${COLOURS} ${sum} ${text} ${maps.likeness}` : text);
      chart.classList.toggle("unmapped", !maps);
    },
  };
}

/**
 * For a feature's id, an image of the patches that raise it most, side by side.
 * @param {string[]} urls
 * @param {Record<number, [number, number, number][]>} places The picture, row and column of each feature's patches.
 * @returns {Promise<(feature: number) => string | undefined>}
 */
export async function patchImages(urls, places) {
  const images = await Promise.all(urls.map(loaded));
  /** @type {Record<number, string>} */
  const made = {};

  /** @param {[number, number, number][]} patches */
  function sideBySide(patches) {
    const canvas = html("canvas", { width: (CROP_PIXELS + 2) * patches.length, height: CROP_PIXELS });
    for (const [place, [picture, row, column]] of patches.entries()) {
      const image = images[picture];
      const [across, down] = [image.width / GRID, image.height / GRID];
      const [left, top] = [column, row].map((at) => clamp(at - (CROP - 1) / 2, 0, GRID - CROP));
      const from = /** @type {const} */ ([left * across, top * down, CROP * across, CROP * down]);
      penOf(canvas).drawImage(image, ...from, place * (CROP_PIXELS + 2), 0, CROP_PIXELS, CROP_PIXELS);
    }
    return canvas.toDataURL();
  }
  return (feature) => places[feature] && (made[feature] ??= sideBySide(places[feature]));
}
