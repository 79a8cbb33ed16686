/** The path of the slider last touched: accuracy and weights against it. A click moves the slider. */

import { lineChart } from "./chart.js";
import { html } from "./dom.js";
import { positions } from "./positions.js";

/** @typedef {import("./chart.js").Chart} Chart */
/** @typedef {{finished: boolean, charts: {accuracy: Chart, weights: Chart} | null}} Path */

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
    shown && onPick(shown.key, shown.options[Math.min(Math.max(Math.round(x), 0), shown.options.length - 1)]);
  const [accuracy, weights] = [lineChart(height, pick), lineChart(height, pick)];
  const [title, button] = [
    html("p", { class: "title" }),
    html("button", { type: "button" }, "Draw the path, and test the weights"),
  ];
  const offer = html(
    "div",
    { class: "overlay", hidden: "" },
    html("p", {}, "Each takes twenty solves of this data."),
    button,
  );
  const reading =
    "Each point is a solve; on the right, each line a feature. Shaded: collapsed. Click to move the slider.";
  const charts = html("div", { class: "pair" }, accuracy.root, weights.root);
  const root = html("div", { class: "path" }, title, charts, offer, html("p", { class: "reading" }, reading));

  /**
   * @param {string} handle
   * @param {string} key
   */
  const idOf = (handle, key) => JSON.stringify([handle, key, { ...positions, [key]: null }]);

  function paint() {
    const marker = shown?.options.indexOf(positions[shown.key]);
    accuracy.draw(shown?.path.charts?.accuracy, marker);
    weights.draw(shown?.path.charts?.weights, marker);
  }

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
      title.replaceChildren(html("b", {}, `Along “${name}”`), root.dataset.finished === "true" ? "" : " …");
      if (shown?.key !== key || shown.handle !== handle) shown = undefined;
      paint();
    },
    /**
     * @param {string} handle
     * @param {string} key
     * @param {number[]} options
     * @param {boolean} isQuick Otherwise the path is drawn only on request.
     * @param {Record<string, number>} values Of the board's sliders.
     * @returns {import("./connection.js").Errand<Path> | null}
     */
    errand(handle, key, options, isQuick, values) {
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
