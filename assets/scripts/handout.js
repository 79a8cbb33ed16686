/** A page to hand out: its sliders pick among frames that were solved ahead, so it needs no server. */

import { html } from "./dom.js";
import { argmin } from "./numbers.js";
import { panels } from "./panels.js";
import { follow, isHeld, move, positions, release } from "./positions.js";
import drawSliders from "./sliders.js";
import { noiseCharts, pathCharts } from "./sweep.js";
import { worksheet } from "./worksheet.js";

/**
 * @typedef {object} Data
 * @property {import("./sliders.js").Slider[]} sliders
 * @property {Record<string, number>} values Where they start.
 * @property {any[]} frames One for each position; the last slider changes fastest.
 * @property {import("./heatmap.js").Palette} palette
 * @property {import("./worksheet.js").Words} [words] Of a lesson.
 * @property {string[]} [images] Likewise.
 * @property {{charts: import("./sweep.js").Charts, places: number[]}} [path] Of a view of Explore, with each
 *   frame's place on its axis.
 */
/** @typedef {{root: HTMLElement, sliders: HTMLElement, draw: (place: number) => void}} View */

/**
 * @param {Data} data
 * @param {import("./worksheet.js").Words} words
 * @returns {View}
 */
function lessonView({ frames, palette, images = [] }, words) {
  const { root, sliders, draw, showVerdict } = worksheet(words, palette, images);
  root.dataset.state = "settled";
  return {
    root,
    sliders,
    draw(place) {
      draw(frames[place]);
      showVerdict(frames[place].verdict, !isHeld());
    },
  };
}

/**
 * @param {Data} data
 * @param {NonNullable<Data["path"]>} path
 * @param {(place: number) => void} pick
 * @returns {View}
 */
function boardView({ frames, palette, sliders: [slider] }, { charts, places }, pick) {
  const chartsOf = slider.key === "share" ? noiseCharts : pathCharts;
  const along = chartsOf((x) => pick(argmin(places.map((place) => Math.abs(place - x)))));
  along.title.append(html("b", {}, `Along “${slider.title}”`));
  const [board, sliders] = [panels(palette, "The strongest features at the slider's start."), html("div")];
  board.finer.before(along.root);
  board.root.dataset.state = "settled";
  return {
    root: html("div", {}, sliders, board.root),
    sliders,
    draw(place) {
      board.draw(frames[place], true);
      along.draw(charts, places[place]);
    },
  };
}

/**
 * @param {HTMLElement} parent
 * @param {Data} data
 */
export default function show(parent, data) {
  const { sliders, values, words, path } = data;
  const view = words ? lessonView(data, words) : path && boardView(data, path, pick);
  if (!view) return;
  const component = {
    data: { sliders, values, serial: 0, entry: 0, visit: "" },
    parentElement: view.sliders,
    setStateValue() {},
    setTriggerValue() {},
  };

  /** @param {number} place */
  function pick(place) {
    move(sliders[0].key, sliders[0].options[place]);
    release(component);
  }

  parent.replaceChildren(view.root);
  follow(view.root, () =>
    view.draw(sliders.reduce((place, { key, options }) => place * options.length + options.indexOf(positions[key]), 0)),
  );
  drawSliders(component);
}
