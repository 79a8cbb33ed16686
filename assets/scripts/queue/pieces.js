/** What the server sends to the queue, and the small elements that its parts share. */

import { button as plainButton, html, menu } from "../dom.js";

/**
 * @typedef {object} Label
 * @property {number} tags
 * @property {number} changed
 * @property {boolean} canTell
 * @property {number[]} [missing] The middle, low and high estimate, once enough cells are checked.
 * @property {number[]} [extra]
 */
/** @typedef {{label: number, adds: boolean, chance: number | null, state: string, injected: boolean}} Suggestion */
/**
 * @typedef {object} BulkChange
 * @property {string} summary
 * @property {number} count
 * @property {boolean} helps Whether most of the sample was right.
 * @property {[string, ...number[]][]} labels Each one's name, tags, added and removed tags, and tags after that.
 * @property {number} injected
 * @property {number} misled
 */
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
 * @property {{label: number | null, mode: string}} filter
 * @property {Label[]} labels
 * @property {{last: boolean[], found: string, outlook: string}} progress
 * @property {boolean} canSample
 * @property {{size: number, decided: number, result: BulkChange | null} | null} sample
 * @property {{rows: number, open: number}} counts Of the rows that have had their turn, or are sure to have it.
 * @property {number | null} position
 * @property {Card | null} card
 * @property {{row: number, title: string, isShown: boolean, suggestions: Suggestion[]}[]} list
 * @property {string} news
 * @property {string} effect
 * @property {boolean} canUndo
 * @property {boolean} hasDecisions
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
