/** What the server sends to the queue, and the small elements that its parts share. */

import { button as plainButton, html, menu } from "../dom.js";

/**
 * @typedef {object} Label
 * @property {string} name
 * @property {number} tags
 * @property {number} flagged
 * @property {number[] | null} missing The middle, low and high estimate; null if the audit cannot tell.
 * @property {number[] | null} extra
 */
/** @typedef {{label: number, adds: boolean, chance: number, state: string, injected: boolean}} Suggestion */
/** @typedef {{row: number, title: string, excerpt: string, tags: number[], unknown: number[]}} SimilarRow */
/**
 * @typedef {object} Card
 * @property {number} row
 * @property {string} title
 * @property {string} origin
 * @property {Suggestion[]} suggestions
 * @property {number | null} label Of the suggestion that the keys act on.
 * @property {string[]} why
 * @property {[string, string][]} texts
 * @property {[string, string][]} values
 * @property {number} moreValues
 * @property {{columns: string[], words: string[]}} marked
 * @property {number[]} given
 * @property {number[]} tags
 * @property {number[]} unknown
 * @property {SimilarRow[]} similar
 */
/**
 * @typedef {object} View
 * @property {true} finished
 * @property {{label: number | null, least: number, decided: boolean}} filter
 * @property {[number, number][]} levels Each least chance, and the open suggestions above it.
 * @property {{above: number, count: number, injected: number, misled: number, mistakes: number}[]} bulk
 * @property {number[]} openByLabel
 * @property {{rows: number, cells: number, open: number}} counts
 * @property {number | null} position
 * @property {Card | null} card
 * @property {{row: number, title: string, suggestions: Suggestion[]}[]} list
 * @property {string} news
 * @property {string} effect
 * @property {boolean} canUndo
 * @property {boolean} hasDecisions
 * @property {number} unlearned
 * @property {boolean} outdated Whether a new audit is due.
 * @property {import("../kept/mirror.js").Writes} writes
 */
/** @typedef {{task: string} & Record<string, unknown>} Command */
/**
 * What the parts can do.
 * @typedef {object} Actions
 * @property {(command: Command) => void} ask
 * @property {() => void} editTags
 * @property {() => void} pickLabel
 * @property {() => void} download
 */

/**
 * @param {string} id The same from one view to the next, so that the focus can stay.
 * @param {Node | string} title
 * @param {() => void} act
 * @param {{key?: string, kind?: string, name?: string, pressed?: boolean, disabled?: boolean}} look
 */
export function button(id, title, act, look = {}) {
  const made = plainButton(title, act, { "data-id": id, class: look.kind ?? "" });
  if (look.key) made.append(html("kbd", { "aria-hidden": "true" }, look.key));
  if (look.name) made.ariaLabel = made.title = look.name;
  if (look.pressed !== undefined) made.ariaPressed = String(look.pressed);
  made.disabled = Boolean(look.disabled);
  return made;
}

/**
 * @param {string} name
 * @param {[string, string][]} options Each value and its text.
 * @param {string} chosen
 * @param {(value: string) => void} choose
 */
export function choice(name, options, chosen, choose) {
  const made = menu(name, options, choose);
  [made.value, made.dataset.id] = [chosen, name];
  return made;
}
