/** The queue's keys. They work wherever the focus is, unless another control needs them. */

/** @typedef {import("./pieces.js").Actions} Actions */

export const KEYS_READING =
  "Keys: A accept, R reject, with ⇧ the whole row · ← → rows · ↑ ↓ suggestions · E edit · U undo · F filter · D download";
const TAKES_LETTERS =
  "input:not([type=range], [type=radio], [type=checkbox], [type=file]), textarea, [contenteditable]";
const TAKES_ARROWS = "input, select, [role=tab], [role=slider], [role=menu], [role=listbox], canvas";

/**
 * @param {KeyboardEvent} event
 * @param {boolean} hasSeveral Whether the row has several suggestions. If not, ↑ and ↓ scroll the page.
 * @param {Actions} actions
 * @returns {(() => void) | undefined} What the key does, if it is one of the queue's.
 */
export function keyAction(event, hasSeveral, { ask, editTags, pickLabel, download }) {
  const [key, target] = [event.key.toLowerCase(), /** @type {Element} */ (event.target)];
  const isCovered = document.querySelector("dialog[open], [data-testid=stDialog]");
  // A download button drops the focus, and Streamlit's dialog then no longer hears this key.
  const close = /** @type {HTMLElement | null | undefined} */ (isCovered?.querySelector("[aria-label=Close]"));
  if (close && key === "escape" && target === document.body) return () => close.click();
  if (isCovered || event.altKey || target.closest(key.startsWith("arrow") ? TAKES_ARROWS : TAKES_LETTERS)) return;
  const undo = () => ask({ task: "undo" });
  if (event.ctrlKey || event.metaKey) return key === "z" && !event.shiftKey ? undo : undefined;
  /** @type {Record<string, () => void>} */
  const actions = {
    a: () => ask({ task: "decide", verdict: "accept", whole: event.shiftKey }),
    r: () => ask({ task: "decide", verdict: "reject", whole: event.shiftKey }),
    u: undo,
    e: editTags,
    f: pickLabel,
    d: download,
    arrowleft: () => ask({ task: "move", by: -1 }),
    arrowright: () => ask({ task: "move", by: 1 }),
    ...(hasSeveral && {
      arrowup: () => ask({ task: "move", by: -1, within: true }),
      arrowdown: () => ask({ task: "move", by: 1, within: true }),
    }),
  };
  return actions[key];
}
