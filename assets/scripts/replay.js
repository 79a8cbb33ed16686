/** A finished solve, played again: the objective, with both heatmaps following. */

import { lineChart } from "./chart.js";
import { html, mounted } from "./dom.js";
import { heatmapPair } from "./heatmap.js";

/**
 * @typedef {object} Data
 * @property {{iteration: number, heatmaps: Record<"W" | "M", import("./heatmap.js").Heatmap>}[]} frames
 * @property {import("./chart.js").Chart} objective
 * @property {import("./heatmap.js").Palette} palette
 */

const FRAME = 500; // milliseconds

export default mounted((/** @type {import("./dom.js").Component<Data>} */ first) => {
  /** @type {Data} */
  let data;
  let timer = 0;
  const [chart, heatmaps] = [lineChart(130), heatmapPair(first.data.palette)];
  const [play, iteration] = [html("button", { type: "button" }, "Play"), html("span")];
  const place = html("input", { type: "range", min: 0, "aria-label": "Iteration" });

  function show() {
    const frame = data.frames[place.valueAsNumber];
    iteration.textContent = `Iteration ${frame.iteration}`;
    place.setAttribute("aria-valuetext", String(frame.iteration));
    chart.draw(data.objective, frame.iteration);
    heatmaps.draw(frame.heatmaps);
  }

  function stop() {
    clearInterval(timer);
    [timer, play.textContent] = [0, "Play"];
  }

  function step() {
    place.value = place.value === place.max ? "0" : String(place.valueAsNumber + 1);
    show();
    if (place.value === place.max) stop();
  }

  play.onclick = () => {
    if (timer) return stop();
    [timer, play.textContent] = [setInterval(step, FRAME), "Pause"];
    return step();
  };
  place.oninput = () => {
    stop();
    show();
  };
  return {
    root: html(
      "div",
      { class: "live replay" },
      html("div", { class: "player" }, play, place, iteration),
      chart.root,
      heatmaps.root,
    ),
    /** @param {import("./dom.js").Component<Data>} component */
    update(component) {
      data = component.data;
      stop();
      place.max = String(data.frames.length - 1);
      place.value = place.max;
      show();
    },
  };
});
