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
export function filters({ filter, levels, canUndo }, names, { ask, pickLabel }) {
  /** @type {[string, string][]} */
  const options = levels.map(([least, open]) => [String(least), `Above ${percent(least)} (${number(open)} open)`]);
  /** @param {string} value */
  const show = (value) => ask({ task: "filter", decided: !value, ...(value && { least: Number(value) }) });
  const label = html("span", {}, filter.label === null ? "All labels" : `Only ${names[filter.label]}`);
  return [
    button("filter", label, pickLabel, { key: "F", kind: "filter", pressed: filter.label !== null }),
    choice("Show", [...options, ["", "My decisions"]], filter.decided ? "" : String(filter.least), show),
    button("undo", "Undo", () => ask({ task: "undo" }), { key: "U", disabled: !canUndo }),
  ];
}

/**
 * @param {View} view
 * @param {number} above
 * @param {(above: number) => void} choose
 * @param {Actions} actions
 */
export function acceptAll({ bulk }, above, choose, { ask }) {
  const { count, injected, misled, mistakes } = bulk.find((level) => level.above === above) ?? bulk[0];
  const notes = [
    mistakes ? `By their chances, about ${number(mistakes)} of these would be wrong.` : "",
    injected ? `${number(injected)} of them undo injected noise, and leave the file as it is.` : "",
    misled ? `${number(misled)} would change the file in rows whose features hold injected noise.` : "",
  ];
  const accept = button("all", `Accept all ${number(count)}`, () => ask({ task: "accept_all", above }), {
    disabled: !count,
  });
  /** @type {[string, string][]} */
  const options = bulk.map((level) => [String(level.above), `above ${percent(level.above)}`]);
  const level = choice("Accept all above", options, String(above), (value) => choose(Number(value)));
  return [html("div", { class: "line" }, accept, level), reading(notes.join(" "))];
}

/**
 * @param {View} view
 * @param {Actions} actions
 */
export function heading({ card, position, counts }, { ask }) {
  const place = position === null ? "not in the queue" : `${number(position + 1)} of ${counted(counts.rows, "row")}`;
  const back = position === null && card ? "Back to the queue" : "Previous row";
  return html(
    "div",
    { class: "line heading" },
    html("h2", {}, card?.title ?? "End of the queue"),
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
export function rowList({ list, card }, names, { ask }) {
  return list.map(({ row, title, suggestions }) => {
    const changes = suggestions.map(({ label, adds }) => `${adds ? "+" : "−"}${names[label]}`).join("  ");
    const states = new Set(suggestions.map(({ state }) => /** @type {keyof typeof MARKS} */ (state)));
    const end = states.has("open") ? percent(suggestions[0].chance) : [...states].map((state) => MARKS[state]).join("");
    const line = html("span", {}, html("b", {}, title), html("span", {}, changes), html("small", {}, end));
    const kind = `link ${row === card?.row ? "current" : ""} ${states.has("open") ? "" : "done"}`;
    return button(`row-${row}`, line, () => ask({ task: "open", row }), { kind });
  });
}

/**
 * @param {View} view
 * @param {Actions} actions
 */
export function learnButton({ unlearned }, { ask }) {
  const title = `Audit again, learning from ${counted(unlearned, "decision")}`;
  return unlearned ? button("learn", title, () => ask({ task: "learn" }), { key: "L" }) : "";
}

/**
 * @param {View} view
 * @param {boolean} canJudge
 * @param {Actions} actions
 */
export function ending({ counts, filter, levels, hasDecisions }, canJudge, { ask, download }) {
  const lower = levels.find(([least, open]) => least < filter.least && open > counts.open);
  const none = canJudge
    ? `No tag is more than ${percent(filter.least)} likely to be wrong.`
    : "There is nothing to review.";
  const done = counts.open ? `${counted(counts.open, "suggestion")} still open.` : "All of these are decided.";
  const steps = [
    counts.open ? button("first", "To the first open one", () => ask({ task: "filter" })) : "",
    filter.label === null ? "" : button("every", "Show all labels", () => ask({ task: "filter", label: null })),
    lower && !filter.decided
      ? button("lower", `Look at ${number(lower[1])} above ${percent(lower[0])}`, () =>
          ask({ task: "filter", least: lower[0] }),
        )
      : "",
    hasDecisions ? button("download", "Download your review", download, { key: "D", kind: "accept" }) : "",
  ];
  const text = counts.cells ? done : filter.decided ? "You have made no such decision yet." : none;
  return html("div", { class: "ending" }, html("p", {}, text), html("div", { class: "line" }, ...steps));
}
