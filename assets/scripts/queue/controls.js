/** What stands around the card: the filters, the way through the queue, and what comes at its end. */

import { html, reading } from "../dom.js";
import { counted, number, percent } from "../numbers.js";
import { button, choice } from "./pieces.js";

/** @typedef {import("./pieces.js").View} View */
/** @typedef {import("./pieces.js").Actions} Actions */

const MARKS = { open: "", accepted: "✓", rejected: "✗" };

/**
 * @param {View} view
 * @param {string[]} names
 * @param {Actions} actions
 */
export function filters({ filter, sample, canUndo }, names, { ask, pickLabel }) {
  /** @type {[string, string][]} */
  const modes = [
    ["ranked", "Most suspect first"],
    ["sampled", "The spot check"],
    ["decided", "My decisions"],
  ];
  const options = modes.filter(([mode]) => sample || mode !== "sampled");
  const label = html("span", {}, filter.label === null ? "All labels" : `Only ${names[filter.label]}`);
  return [
    button("filter", label, pickLabel, { key: "F", kind: "filter", pressed: filter.label !== null }),
    choice("Show", options, filter.mode, (mode) => ask({ task: "filter", mode })),
    button("undo", "Undo", () => ask({ task: "undo" }), { key: "U", disabled: !canUndo }),
  ];
}

/**
 * What the checks have shown.
 * @param {View} view
 */
export function standing({ progress: { last, found, outlook } }) {
  const marks = last.map((isError) => html("i", { class: isError ? "error" : "" }));
  const strip = html("span", { class: "checks", "aria-hidden": "true" }, ...marks);
  return [last.length ? strip : "", html("b", {}, found), " ", outlook];
}

/**
 * The way to a bulk change.
 * @param {View} view
 * @param {Actions} actions
 */
export function spotCheck({ canSample, sample, filter }, { ask }) {
  if (sample && filter.mode === "sampled") {
    return [reading(`Spot check: ${number(sample.decided)} of ${number(sample.size)} random flags decided.`)];
  }
  const start = button("spot", "Spot-check the flags", () => ask({ task: "spot_check" }), { disabled: !canSample });
  const advice = canSample
    ? "Check 30 random flags. If most are right, you can accept the others at once."
    : "Too few cells are flagged for a bulk change.";
  return [html("div", { class: "line" }, start), reading(advice)];
}

/**
 * @param {import("./pieces.js").BulkChange} change
 * @param {Actions} actions
 */
function bulkChange({ summary, count, helps, labels, injected, misled }, { ask }) {
  const notes = [
    helps ? "" : "That does no good, so go on one by one.",
    injected ? `${number(injected)} of them undo injected noise, and leave the file as it is.` : "",
    misled ? `${number(misled)} would change the file in rows whose features hold injected noise.` : "",
  ];
  const titles = ["Label", "Tags now", "Added", "Removed", "Tags after"];
  const head = html("tr", {}, ...titles.map((title) => html("th", { scope: "col" }, title)));
  const rows = labels.map(([name, ...counts]) =>
    html("tr", {}, html("th", { scope: "row" }, name), ...counts.map((each) => html("td", {}, number(each)))),
  );
  const table = html("table", {}, html("thead", {}, head), html("tbody", {}, ...rows));
  const accept = button("all", `Accept the other ${number(count)}`, () => ask({ task: "accept_all" }));
  const back = button("ranked", "Go on one by one", () => ask({ task: "filter", mode: "ranked" }));
  return [
    html("p", {}, [summary, ...notes].join(" ")),
    count ? html("div", { class: "scrolls" }, table) : "",
    html("div", { class: "line" }, helps && count ? accept : "", back),
  ];
}

/**
 * @param {View} view
 * @param {Actions} actions
 */
export function heading({ card, position, counts, filter }, { ask }) {
  const total = filter.mode === "ranked" ? "" : ` of ${number(counts.rows)}`;
  const place = position === null ? "out of turn" : `card ${number(position + 1)}${total}`;
  const back = position === null && card ? "Back to the queue" : "Previous row";
  return html(
    "div",
    { class: "line heading" },
    html("h2", {}, card?.title ?? (filter.mode === "sampled" ? "The spot check" : "End of the queue")),
    html("span", { class: "origin", title: card?.origin ?? "" }, card?.origin ?? ""),
    html("small", {}, card ? place : ""),
    button("back", "←", () => ask({ task: "move", by: -1 }), { name: back, disabled: position === 0 }),
    button("next", "→", () => ask({ task: "move", by: 1 }), { name: "Next row" }),
  );
}

/**
 * @param {View} view
 * @param {string[]} names
 * @param {Actions} actions
 */
export function rowList({ list }, names, { ask }) {
  return list.map(({ row, title, isShown, suggestions }, place) => {
    const changes = suggestions.map(({ label, adds }) => `${adds ? "+" : "−"}${names[label]}`).join("  ");
    const states = new Set(suggestions.map(({ state }) => /** @type {keyof typeof MARKS} */ (state)));
    const chance = suggestions.find((each) => each.chance !== null)?.chance ?? null;
    const end = chance === null ? [...states].map((state) => MARKS[state]).join("") : percent(chance);
    const line = html("span", {}, html("b", {}, title), html("span", {}, changes), html("small", {}, end));
    const kind = `link ${isShown ? "current" : ""} ${states.has("open") ? "" : "done"}`;
    return button(`row-${place}`, line, () => ask({ task: "open", row, label: suggestions[0].label }), { kind });
  });
}

/**
 * @param {View} view
 * @param {Actions} actions
 */
export function ending({ counts, filter, sample, hasDecisions }, actions) {
  const { ask, download } = actions;
  if (filter.mode === "sampled" && sample?.result) {
    return html("div", { class: "ending" }, ...bulkChange(sample.result, actions));
  }
  const none = filter.mode === "decided" ? "You have made no such decision yet." : "There is nothing to review.";
  const done = counts.open ? `${counted(counts.open, "suggestion")} still open.` : "All of these are decided.";
  const steps = [
    counts.open ? button("first", "To the first open one", () => ask({ task: "filter" })) : "",
    filter.label === null ? "" : button("every", "Show all labels", () => ask({ task: "filter", label: null })),
    hasDecisions ? button("download", "Download your review", download, { key: "D", kind: "accept" }) : "",
  ];
  const text = html("p", {}, counts.rows ? done : none);
  return html("div", { class: "ending" }, text, html("div", { class: "line" }, ...steps));
}
