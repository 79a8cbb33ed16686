/** The model's accuracy beside its rivals': as bars, and as a table of all metrics. */

import { html, title } from "./dom.js";
import { saveMenu } from "./saving.js";

/**
 * @typedef {object} Accuracy
 * @property {string} title
 * @property {string} rows
 * @property {{name: string, value: number | null, colour: string}[]} bars
 * @property {{title: string, help: string, values: (number | null)[]}[]} metrics
 */

/** @param {number | null} value */
const shown = (value) => value?.toFixed(3) ?? "–";

/** @param {Accuracy} accuracy */
export function accuracyBars(accuracy) {
  const bars = accuracy.bars.map(({ name, value, colour }) => {
    const bar = html("i");
    Object.assign(bar.style, { width: `${100 * (value ?? 0)}%`, background: colour });
    return html("div", { class: "bar" }, html("span", {}, name), html("b", {}, shown(value)), html("div", {}, bar));
  });
  return [title(accuracy.title), ...bars, saveMenu()];
}

/** @param {Accuracy} accuracy */
export function metricTable(accuracy) {
  const heads = ["Metric", ...accuracy.bars.map((bar) => bar.name)].map((name) => html("th", { scope: "col" }, name));
  const rows = accuracy.metrics.map(({ title: metric, help, values }) =>
    html(
      "tr",
      {},
      html("th", { scope: "row", title: help }, metric),
      ...values.map((value) => html("td", {}, shown(value))),
    ),
  );
  return html("table", {}, html("tr", {}, ...heads), ...rows);
}
