/** The path of the slider last touched: accuracy and weights against it. A click moves the slider. */

import { lineChart } from "./chart.js";
import { html, reading, redraw } from "./dom.js";
import { clamp } from "./numbers.js";
import { positions } from "./positions.js";

/** @typedef {import("./chart.js").Chart} Chart */
/** @typedef {{finished: boolean, charts: {accuracy: Chart, weights: Chart} | null}} Path */

/**
 * @param {number} height
 * @param {(place: number) => void} onClick Gets a place among the slider's steps, which need not be whole.
 */
export function pathCharts(height, onClick) {
  const [accuracy, weights] = [lineChart(height, onClick), lineChart(height, onClick)];
  const [title, charts] = [html("p", { class: "title" }), html("div", { class: "pair" }, accuracy.root, weights.root)];
  const howToRead = "Each point is a solve, each thin line a feature. Shaded: collapsed. Click to move the slider.";
  return {
    root: html("div", { class: "path" }, title, charts, reading(howToRead)),
    title,
    charts,
    /**
     * @param {Path | undefined} path
     * @param {number | undefined} marker
     */
    draw(path, marker) {
      accuracy.draw(path?.charts?.accuracy, marker);
      weights.draw(path?.charts?.weights, marker);
    },
  };
}

/**
 * @param {number} height
 * @param {(key: string, value: number) => void} onPick
 * @param {() => void} onRequest
 */
export function sliderPath(height, onPick, onRequest) {
  /** @type {{id: string, handle: string, key: string, options: number[], path: Path} | undefined} */
  let shown;
  let requested = "";
  const pick = (/** @type {number} */ x) =>
    shown && onPick(shown.key, shown.options[clamp(Math.round(x), 0, shown.options.length - 1)]);
  const { root, title, charts, draw } = pathCharts(height, pick);
  const button = html("button", { type: "button" }, "Draw the path, and test the weights");
  const offer = html(
    "div",
    { class: "overlay", hidden: "" },
    html("p", {}, "Each takes twenty solves of this data."),
    button,
  );
  charts.after(offer);

  /**
   * @param {string} handle
   * @param {string} key
   */
  const idOf = (handle, key) => JSON.stringify([handle, key, { ...positions, [key]: null }]);

  return {
    root,
    /** @param {string} handle */
    isRequested: (handle) => requested.includes(handle),
    /**
     * Follow the sliders. A path that no longer holds fades, until the new one comes.
     * @param {string} handle
     * @param {string} key
     * @param {string} name
     */
    follow(handle, key, name) {
      const isStale = shown?.id !== idOf(handle, key);
      charts.classList.toggle("stale", isStale);
      root.dataset.finished = String(!isStale && shown?.path.finished);
      redraw(title, html("b", {}, `Along “${name}”`), root.dataset.finished === "true" ? "" : " …");
      if (shown?.key !== key || shown.handle !== handle) shown = undefined;
      draw(shown?.path, shown?.options.indexOf(positions[shown.key]));
    },
    /**
     * @param {string} handle
     * @param {string} key
     * @param {number[]} options
     * @param {boolean} isQuick Otherwise the path is drawn only on request.
     * @param {Record<string, number>} values Of the board's sliders.
     * @returns {import("./connection.js").Query<Path> | null}
     */
    query(handle, key, options, isQuick, values) {
      const id = idOf(handle, key);
      offer.hidden = isQuick || requested === id || shown?.id === id;
      if (shown?.id === id && shown.path.finished) return null;
      button.onclick = () => {
        requested = id;
        onRequest();
      };
      if (!offer.hidden) return null;
      const take = (/** @type {Path} */ path) => {
        if (path.charts) shown = { id, handle, key, options, path };
        onRequest();
      };
      return { handle, id, question: { task: "path", values, slider: key }, take };
    },
  };
}
