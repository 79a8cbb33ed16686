/** Charts of many solves: along the noise, along the slider last touched, and over both. A click moves the sliders. */

import { lineChart } from "./chart.js";
import { button, html, reading, redraw } from "./dom.js";

/** @typedef {Record<string, import("./chart.js").Chart>} Charts By name. */
/** @typedef {{finished: boolean, charts: Charts | null}} Answer */
/** @typedef {(x: number, y: number) => void} OnClick Gets places among the sliders' steps, which need not be whole. */
/** @typedef {{handle: string, values: Record<string, number>, steps: Record<string, {options: number[]}>}} Position */

/**
 * @param {string} name
 * @param {string[]} names Of the charts. One that an answer lacks takes no room.
 * @param {number} height
 * @param {string} howToRead
 * @param {OnClick} onClick
 */
function chartRow(name, names, height, howToRead, onClick) {
  const charts = names.map(() => lineChart(height, onClick));
  const title = html("p", { class: "title" });
  const row = html("div", { class: "charts" }, ...charts.map((chart) => chart.root));
  return {
    root: html("div", { class: `sweep ${name}` }, title, row, reading(howToRead)),
    title,
    row,
    /**
     * @param {Charts | null | undefined} given
     * @param {number[]} marker Its place on the x axis, and for a dot on the y axis too.
     */
    draw(given, ...marker) {
      for (const [place, chart] of charts.entries()) {
        if (given) chart.root.hidden = !given[names[place]];
        chart.draw(given?.[names[place]], marker[0], marker[1]);
      }
    },
  };
}

/** @param {OnClick} onClick */
export function noiseCharts(onClick) {
  const howToRead =
    "Kept and found: 1 is the very same selection, 0 is what chance would give (Cohen's kappa); a kind that is " +
    "empty or full without noise has no line. Shaded: collapsed. Click to move the slider.";
  return chartRow("noise", ["accuracy", "clean", "planted"], 150, howToRead, onClick);
}

/** @param {OnClick} onClick */
export function pathCharts(onClick) {
  const howToRead = "Each point is a solve, each thin line a feature. Shaded: collapsed. Click to move the slider.";
  return chartRow("path", ["accuracy", "weights"], 150, howToRead, onClick);
}

/** @param {OnClick} onClick */
export function mapChart(onClick) {
  const howToRead =
    "Each tile is a solve, scored on the validation rows; a deeper colour is better, and a dash has collapsed. The " +
    "line joins the best that beat guessing, and the dot is where you are. Click to move both sliders.";
  return chartRow("map", ["map"], 300, howToRead, onClick);
}

/**
 * Keeps a row of charts in step with the sliders. One that no longer holds fades, until the new one comes.
 * @param {"path" | "map"} task A map spans the noisy share as well as its slider.
 * @param {ReturnType<typeof chartRow>} view
 * @param {() => void} onChange
 */
export function sweep(task, view, onChange) {
  /** @typedef {{id: string, handle: string, slider: string, values: Record<string, number>}} Wanted */
  /** @type {Wanted | undefined} */
  let wanted;
  /** @type {Wanted & Answer | undefined} */
  let shown;
  let requested = "";
  const ask = button("Draw this", () => {
    requested = wanted?.id ?? "";
    onChange();
  });
  const offer = html(
    "div",
    { class: "overlay", hidden: "" },
    html("p", {}, "This takes many solves of this data."),
    ask,
  );
  view.row.after(offer);

  return {
    root: view.root,
    charts: () => shown?.charts,
    /** @param {string} handle */
    isRequested: (handle) => requested.includes(handle),
    /**
     * @param {Position} position
     * @param {string} slider
     * @param {string} heading
     */
    follow({ handle, values, steps }, slider, heading) {
      const spanned = task === "map" ? ["share", slider] : [slider];
      const held = Object.entries(values).filter(([key]) => !spanned.includes(key));
      wanted = { id: JSON.stringify([handle, task, slider, held]), handle, slider, values };
      const isFinished = shown?.id === wanted.id && shown.finished;
      view.row.classList.toggle("stale", shown?.id !== wanted.id);
      view.root.dataset.finished = String(isFinished);
      redraw(view.title, html("b", {}, heading), isFinished ? "" : " …");
      if (shown?.slider !== slider || shown.handle !== handle) shown = undefined;
      view.draw(shown?.charts, ...spanned.map((key) => steps[key].options.indexOf(values[key])));
    },
    /**
     * @param {boolean} isQuick Otherwise it is drawn only on request.
     * @returns {import("./connection.js").Query<Answer> | null}
     */
    query(isQuick) {
      if (!wanted) return null;
      const { id, handle, slider, values } = wanted;
      offer.hidden = isQuick || requested === id || shown?.id === id;
      if (!offer.hidden || (shown?.id === id && shown.finished)) return null;
      const take = (/** @type {Answer} */ answer) => {
        if (answer.charts) shown = { id, handle, slider, values, ...answer };
        onChange();
      };
      return { handle, id: `${view.root.className}${id}`, question: { task, values, slider }, take };
    },
  };
}
