/** The state of each label. A click on one narrows the queue to it. */

import { html, reading } from "../dom.js";
import { counted, number } from "../numbers.js";
import { button } from "./pieces.js";

/** @typedef {import("./pieces.js").Label} Label */

const READING = "Likely numbers of wrong tags, with 90% intervals. Click a label to review only that.";

/**
 * @param {number[]} estimate
 * @param {number} most The right end of the scale that all labels share.
 * @param {string} kind
 */
function estimateCell([middle, low, high], most, kind) {
  const [left, width] = [low, high - low].map((count) => `${(100 * count) / most}%`);
  const bar = html("div", { class: `interval ${kind}` }, html("i", { style: `margin-left: ${left}; width: ${width}` }));
  return html("td", {}, html("b", {}, number(middle)), html("small", {}, ` (${number(low)}–${number(high)})`), bar);
}

/**
 * @param {Label[]} labels
 * @param {import("./pieces.js").Actions} actions
 */
export function labelTable(labels, { ask }) {
  /** @type {number | null} */
  let chosen = null;
  const most = Math.max(1, ...labels.flatMap((label) => [label.missing?.[2] ?? 0, label.extra?.[2] ?? 0]));
  const rows = labels.map(({ name, tags, missing, extra }, place) => {
    const open = html("td");
    const filter = () => ask({ task: "filter", label: chosen === place ? null : place });
    const title = button(`label-${place}`, name, filter, { kind: "link" });
    title.title = `${name}: ${counted(tags, "tag")}`;
    const estimates =
      missing && extra
        ? [estimateCell(missing, most, "adds"), estimateCell(extra, most, "removes")]
        : [html("td", { colspan: 2, class: "reading", title: "Too few tags, or too hard to predict" }, "cannot tell")];
    return {
      open,
      title,
      label: labels[place],
      root: html("tr", {}, html("th", { scope: "row" }, title), ...estimates, open),
    };
  });
  const ranked = rows.toSorted((a, b) => b.label.flagged - a.label.flagged || b.label.tags - a.label.tags);
  const head = html(
    "tr",
    {},
    ...["Label", "Missing", "Extra", "Open"].map((name) => html("th", { scope: "col" }, name)),
  );
  const table = html("table", {}, html("thead", {}, head), html("tbody", {}, ...ranked.map((row) => row.root)));
  return {
    elements: [html("div", { class: "scrolls" }, table), reading(READING)],
    /** @param {import("./pieces.js").View} view */
    show(view) {
      chosen = view.filter.label;
      rows.forEach(({ open, title, root }, place) => {
        open.textContent = number(view.openByLabel[place]);
        title.ariaPressed = String(place === chosen);
        root.classList.toggle("current", place === chosen);
      });
    },
  };
}
