/** The sidebar's list of what the browser keeps, in which the visitor opens or clears it. */

import { openPage } from "../address.js";
import { button, html, mounted, reading } from "../dom.js";
import { connect, report } from "./mirror.js";
import { DAMAGED, isSaved, list, onChange, ready, remove } from "./store.js";
import { giveBack } from "./tables.js";
import "./warning.js";

/** @typedef {import("./store.js").Item} Item */
/** @typedef {import("./mirror.js").Component} Component */

/** @type {Record<string, string>} */
const KINDS = {
  decisions: "Decisions",
  pin: "Pin",
  drawing: "Drawing",
  lesson: "Lesson",
  table: "Table",
  [DAMAGED]: "Damaged",
};
/** @type {Record<string, (item: Item) => unknown>} */
const OPENERS = {
  drawing: ({ name, entries }) => openPage("playground", { scene: String(entries.scene ?? ""), sketch: name }),
  lesson: ({ name }) => openPage("learn", { lesson: name }),
  table: ({ name }) => giveBack(name),
};
const ABOUT = "Pins, decisions, drawings and lessons stay in this browser when you close the tab.";

export default mounted((/** @type {Component} */ { data: { kinds } }) => {
  const [summary, rows] = [html("summary"), html("ul")];
  const clearAll = button("Clear all", () => clear(list(), "all that is kept in this browser"));
  const root = html("details", { class: "live kept" }, summary, reading(ABOUT), rows, clearAll);

  /**
   * @param {Item[]} items
   * @param {string} what
   */
  function clear(items, what) {
    if (!confirm(`Clear ${what}? This cannot be undone.`)) return;
    for (const item of items) remove(item);
    if (items.some(({ kind }) => kinds.includes(kind))) report();
  }

  /** @param {Item} item */
  function row(item) {
    const title = `${KINDS[item.kind] ?? item.kind}: ${item.title}`;
    const when = new Date(item.changed).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
    const open = OPENERS[item.kind];
    return html(
      "li",
      {},
      html("span", {}, title, html("small", {}, !isSaved(item) ? "Not saved" : item.changed ? when : "")),
      open ? button("Open", () => open(item), { "aria-label": `Open ${title}` }) : "",
      button("Clear", () => clear([item], `“${title}”`), { "aria-label": `Clear ${title}` }),
    );
  }

  function show() {
    const items = list();
    [summary.textContent, clearAll.hidden] = [`Kept in this browser (${items.length})`, !items.length];
    if (root.open) rows.replaceChildren(...items.map(row));
  }

  root.ontoggle = show;
  onChange(show);
  ready.then(show);
  return { root, update: connect };
});
