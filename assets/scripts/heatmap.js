/** A window on W or M, whose cells can be picked by pointer or by arrow keys. */

import { html, onWidth, pointerIn, redraw, svg } from "./dom.js";
import { brief, clamp } from "./numbers.js";
import { saveMenu } from "./saving.js";

/** @typedef {{id: number, name: string, short: string, image?: string}} Name An image takes the place of the text. */
/** @typedef {(feature: number) => string | undefined} Images */
/**
 * @typedef {object} Heatmap
 * @property {"W" | "M"} name
 * @property {string} title
 * @property {string} count
 * @property {Name[]} features
 * @property {Name[]} labels
 * @property {number[][]} W
 * @property {number[][]} M
 * @property {boolean[][] | null} planted
 * @property {boolean[][] | null} [clean] The cells that are selected without the noise.
 * @property {number} limit
 * @property {number} [row] The height of a row, in pixels.
 */
/**
 * @typedef {object} Palette
 * @property {number[][]} signed Red, green, blue and opacity, at even steps from the least weight to the greatest.
 * @property {string} empty
 * @property {string} planted
 * @property {string} reading What the colours mean.
 */

const [ROW, LETTER, TITLE, SCALE] = [14, 5.7, 16, 50]; // pixels: a row, a letter, an axis title, the colour scale
const CAUTION = "A weight above zero is no evidence.";
const CHANGES = "A frame with + was added by the noise; a dashed one with − was taken away.";
const FEWEST_ROWS = 8; // fewer are stretched to the height of so many
const [PATCH, PATCHES] = [22, 69]; // pixels: the height of a row with an image, and the image's width
const SHADES = 31; // of the colour scale
const TILT = 35; // degrees, of label names that do not fit level
/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

/**
 * @param {number} share Of the limit, from −1 to 1.
 * @param {Palette} palette
 */
export function colourOf(share, { signed }) {
  const place = ((clamp(share, -1, 1) + 1) / 2) * (signed.length - 1);
  const below = Math.min(Math.floor(place), signed.length - 2);
  const [red, green, blue, alpha] = signed[below].map(
    (from, at) => from + (signed[below + 1][at] - from) * (place - below),
  );
  return `rgba(${[red, green, blue].map(Math.round).join(", ")}, ${alpha.toFixed(3)})`;
}

/**
 * What noise has added or taken away: whole rows of W, and single cells of M.
 * @param {Heatmap} map
 * @returns {{row: number, column: number, span: number, change: "added" | "taken"}[]}
 */
export function changes(map) {
  return (map.clean ?? []).flatMap((clean, row) => {
    const noisy = map[map.name][row].map(Boolean);
    const [before, now] = [clean, noisy].map((cells) => (map.name === "W" ? [cells.includes(true)] : cells));
    const span = clean.length / now.length;
    return now.flatMap((is, column) =>
      is === before[column] ? [] : [{ row, column, span, change: is ? "added" : "taken" }],
    );
  });
}

/**
 * What a cell means, in a sentence.
 * @param {Heatmap} map
 * @param {number} row
 * @param {number} column
 */
export function explained(map, row, column) {
  const [feature, label] = [map.features[row].name, map.labels[column].name];
  const [shared, specific] = [map.W[row][column], map.M[row][column]];
  if (shared === 0 && specific === 0)
    return `“${feature}” is not selected for “${label}”: it has no effect on its score.`;
  return (
    `From its lowest to its highest training value, “${feature}” ${shared + specific > 0 ? "raises" : "lowers"} the ` +
    `score of “${label}” by ${brief(Math.abs(shared + specific))}: ${brief(shared)} as a shared feature (W), and ` +
    `${brief(specific)} as a specific one (M). The label is predicted from a score of 0.5.`
  );
}

/**
 * The place and size of the cells.
 * @param {Heatmap} map
 * @param {number} width
 */
export function geometry(map, width) {
  const longest = (/** @type {Name[]} */ names) =>
    Math.max(...names.map((name) => (name.image ? PATCHES : LETTER * name.short.length)));
  const row = map.features.some((name) => name.image) ? PATCH + 1 : (map.row ?? ROW);
  const left = TITLE + Math.min(Math.max(longest(map.features) + 8, 60), width / 2);
  const across = (width - left - SCALE) / map.labels.length;
  const down = (row * Math.max(map.features.length, FEWEST_ROWS)) / map.features.length;
  const tilt = longest(map.labels) < across - 2 ? 0 : across > 20 ? TILT : 60;
  const bottom = down * map.features.length;
  const below = 16 + longest(map.labels) * Math.sin((tilt * Math.PI) / 180) + (tilt ? 0 : TITLE);
  return { left, across, down, tilt, bottom, right: width - SCALE, height: bottom + below };
}

/**
 * The names, the titles and the colour scale.
 * @param {Heatmap} map
 * @param {ReturnType<typeof geometry>} at
 * @param {Palette} palette
 */
function axes(map, { left, right, across, down, tilt, bottom, height }, palette) {
  const named = (/** @type {Name} */ name, /** @type {import("./dom.js").Attributes} */ place) =>
    svg("text", place, svg("title", {}, name.name), name.short);
  const shades = Array.from({ length: SHADES }, (_, step) => 1 - (2 * step + 1) / SHADES);
  return [
    svg("rect", { x: left, width: right - left, height: bottom, fill: palette.empty }),
    ...map.features.map((name, row) =>
      name.image
        ? svg(
            "image",
            {
              x: left - 2 - PATCHES,
              y: (row + 0.5) * down - PATCH / 2,
              width: PATCHES,
              height: PATCH,
              href: name.image,
            },
            svg("title", {}, name.name),
          )
        : named(name, { class: "feature", x: left - 4, y: (row + 0.5) * down + 3.5, "text-anchor": "end" }),
    ),
    ...map.labels.map((name, column) =>
      named(name, {
        transform: `translate(${left + (column + 0.5) * across} ${bottom + 11}) rotate(${-tilt})`,
        "text-anchor": tilt ? "end" : "middle",
      }),
    ),
    svg("text", { transform: `translate(10 ${bottom / 2}) rotate(-90)`, "text-anchor": "middle" }, "Feature"),
    svg("text", tilt ? { x: right + 6, y: bottom + 22 } : { x: (left + right) / 2 - 14, y: height - 4 }, "Label"),
    ...shades.map((share, step) =>
      svg("rect", {
        x: right + 6,
        y: (step * bottom) / SHADES,
        width: 8,
        height: bottom / SHADES,
        "shape-rendering": "crispEdges",
        fill: colourOf(share, palette),
      }),
    ),
    ...[1, 0, -1].map((share) =>
      svg("text", { x: right + 17, y: 9 + ((1 - share) / 2) * (bottom - 10) }, brief(share * map.limit)),
    ),
  ];
}

/**
 * @param {Palette} palette
 * @param {(sentence: string) => void} explain Gets what the picked cell means; "" if none is picked.
 */
function heatmap(palette, explain) {
  const [fixed, cells] = [svg("g"), svg("g", { class: "cells" })];
  const picture = svg("svg", { role: "img", tabindex: 0 }, fixed, cells);
  const [title, tip] = [html("p", { class: "title" }), html("div", { class: "tip" })];
  const root = html("div", { class: "heatmap" }, title, picture, tip, saveMenu());
  /** @type {Heatmap | undefined} */
  let shown;
  /** The ids of a feature and a label. @type {[number, number] | undefined} */
  let picked;
  let [width, drawnAxes, dotted] = [0, "", new Set()];
  /** @type {Images} */
  let imageOf = () => undefined;

  /** @param {Heatmap} map */
  const pickedCell = (map) =>
    [map.features, map.labels].map((names, axis) => names.findIndex(({ id }) => id === picked?.[axis]));

  function paint() {
    if (!shown || !width) return;
    const map = shown;
    const at = geometry(map, width);
    const wanted = JSON.stringify([map.features.map(({ id, name }) => [id, name]), map.labels, map.limit, width]);
    if (wanted !== drawnAxes) redraw(fixed, ...axes(map, at, palette));
    drawnAxes = wanted;
    const box = (/** @type {number} */ row, /** @type {number} */ column) => ({
      x: at.left + column * at.across + 0.5,
      y: row * at.down + 0.5,
      width: Math.max(at.across - 1, 1),
      height: at.down - 1,
    });
    const marks = [];
    for (const [row, weights] of map[map.name].entries()) {
      for (const [column, weight] of weights.entries()) {
        if (weight) marks.push(svg("rect", { ...box(row, column), fill: colourOf(weight / map.limit, palette) }));
        const centre = { cx: at.left + (column + 0.5) * at.across, cy: (row + 0.5) * at.down };
        if (weight && dotted.has(`${map.features[row].id},${map.labels[column].id}`))
          marks.push(svg("circle", { ...centre, r: 2.2, class: "passed" }));
        if (map.planted?.[row][column])
          marks.push(svg("circle", { ...centre, r: 5, class: "ring", stroke: palette.planted }));
      }
    }
    for (const { row, column, span, change } of changes(map)) {
      const frame = { ...box(row, column), width: Math.max(span * at.across - 1, 1) };
      const sign = `M${frame.x + 2},${frame.y + frame.height / 2}h6${change === "added" ? "m-3,-3v6" : ""}`;
      marks.push(svg("rect", { ...frame, class: change }), svg("path", { d: sign, class: "sign" }));
    }
    const [row, column] = pickedCell(map);
    const isVisible = row >= 0 && column >= 0;
    if (isVisible) marks.push(svg("rect", { ...box(row, column), class: "picked" }));
    if (picked) explain(isVisible ? explained(map, row, column) : "");
    redraw(cells, ...marks);
    picture.setAttribute("height", String(at.height));
    picture.setAttribute("aria-label", `${map.title}: ${map.count}. Arrow keys pick a cell.`);
    redraw(title, html("b", {}, map.title), `: ${map.count}`);
  }

  /**
   * @param {MouseEvent} event
   * @returns {[Heatmap, number, number] | undefined}
   */
  function cellUnder(event) {
    if (!shown) return undefined;
    const [[x, y], at] = [pointerIn(event, picture), geometry(shown, width)];
    const [row, column] = [Math.floor(y / at.down), Math.floor((x - at.left) / at.across)];
    return shown.W[row]?.[column] === undefined ? undefined : [shown, row, column];
  }

  /** @param {[Heatmap, number, number]} cell */
  function pick([map, row, column]) {
    if (map.W[row]?.[column] !== undefined) picked = [map.features[row].id, map.labels[column].id];
    root.dispatchEvent(new Event("pick", { bubbles: true }));
    paint();
  }

  onWidth(root, (latest) => {
    width = latest;
    paint();
  });
  picture.addEventListener("click", (event) => {
    const cell = cellUnder(event);
    if (cell) pick(cell);
  });
  picture.addEventListener("keydown", (event) => {
    if (!shown || !(event.key in ARROWS)) return;
    event.preventDefault();
    const [[row, column], [down, across]] = [pickedCell(shown), ARROWS[event.key]];
    pick(row < 0 || column < 0 ? [shown, 0, 0] : [shown, row + down, column + across]);
  });
  picture.addEventListener("pointermove", (event) => {
    const [map, row = 0, column = 0] = cellUnder(event) ?? [];
    tip.textContent = map
      ? `${map.features[row].name} → ${map.labels[column].name}: ${brief(map[map.name][row][column])}`
      : "";
  });
  picture.addEventListener("pointerleave", () => (tip.textContent = ""));
  return {
    root,
    /** @param {Heatmap} map */
    draw(map) {
      shown = { ...map, features: map.features.map((name) => ({ ...name, image: imageOf(name.id) })) };
      paint();
    },
    /** @param {Images} images */
    illustrate(images) {
      [imageOf, drawnAxes] = [images, ""];
      if (shown) this.draw(shown);
    },
    /** @param {[number, number][]} links The ids of the features and labels that get a dot. */
    mark(links) {
      dotted = new Set(links.map(String));
      paint();
    },
    unpick() {
      picked = undefined;
      paint();
    },
  };
}

/**
 * W beside M, over a line that says how to read them, or what the picked cell means.
 * @param {Palette} palette
 * @param {string} order A sentence on the order of the rows.
 */
export function heatmapPair(palette, order = "Strongest features first.") {
  const READING = `${palette.reading} ${order} Click a cell.`;
  const reading = html("p", { class: "reading explanation", "aria-live": "polite" }, READING);
  const caution = html("p", { class: "reading caution" }, CAUTION);
  const legend = html("p", { class: "reading changes" });
  const patches = html("p", { class: "reading patches" });
  const explain = (/** @type {string} */ sentence) => (reading.textContent = sentence || READING);
  const [W, M] = [heatmap(palette, explain), heatmap(palette, explain)];
  W.root.addEventListener("pick", M.unpick);
  M.root.addEventListener("pick", W.unpick);
  return {
    root: html("div", { class: "heatmaps" }, W.root, M.root, reading, patches, caution, legend),
    /**
     * @param {Images} images
     * @param {string} text What they show.
     */
    illustrate(images, text) {
      for (const each of [W, M]) each.illustrate(images);
      patches.textContent = text;
    },
    /**
     * @param {[number, number][]} links
     * @param {string} text What the dots mean, or why there are none.
     */
    mark(links, text) {
      for (const each of [W, M]) each.mark(links);
      caution.textContent = `${CAUTION} ${text}`;
    },
    /** @param {{W: Heatmap, M: Heatmap}} maps */
    draw(maps) {
      W.draw(maps.W);
      M.draw(maps.M);
      redraw(legend, maps.W.clean ? CHANGES : "");
    },
  };
}
