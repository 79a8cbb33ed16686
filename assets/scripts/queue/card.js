/** One row: the suggestions first, where nothing can push them out of view, and then the evidence. */

import { html } from "../dom.js";
import { counted, number, percent } from "../numbers.js";
import { button } from "./pieces.js";

/** @typedef {import("./pieces.js").Card} Card */
/** @typedef {import("./pieces.js").Actions} Actions */

const CHANCE = "The chance that the given label is wrong, as learned from your checks";
const MOST_NAMED = 8; // tags of a similar row

/**
 * @param {Card} card
 * @param {import("./pieces.js").Suggestion} suggestion
 * @param {string[]} names
 * @param {Actions} actions
 * @param {boolean} outcomes
 */
function suggestionLine(card, { label, adds, chance, state, injected }, names, { ask }, outcomes) {
  const [isCurrent, cell] = [label === card.label, { row: card.row, label }];
  const [name, verb] = [html("b", {}, names[label]), adds ? "Add" : "Remove"];
  const change = outcomes
    ? html("span", {}, name, ` is surprisingly ${adds ? "absent" : "present"}. ${verb} it?`)
    : html("span", {}, `${verb} `, name);
  /**
   * A second click takes the verdict back.
   * @param {string} verdict
   * @param {string} title
   */
  const verdictButton = (verdict, title) => {
    const pressed = state === `${verdict}ed`;
    const act = () => ask({ task: "decide", verdict: pressed ? "reopen" : verdict, ...cell });
    const id = `${verdict}-${isCurrent ? "current" : label}`;
    return button(id, pressed ? `✓ ${title}ed` : title, act, { key: title[0], kind: verdict, pressed });
  };
  return html(
    "li",
    { class: `${adds ? "adds" : "removes"} ${isCurrent ? "current" : ""}` },
    button(`why-${label}`, change, () => ask({ task: "open", ...cell }), { kind: "link change" }),
    injected
      ? html("small", { class: "badge", title: "The sidebar's noise did this. It is not in the file." }, "injected")
      : "",
    chance === null ? "" : html("span", { class: "chance", title: CHANCE }, html("b", {}, percent(chance)), " likely"),
    html("span", { class: "verdicts" }, verdictButton("accept", "Accept"), verdictButton("reject", "Reject")),
  );
}

/**
 * @param {Card} card
 * @param {string[]} names
 * @param {Actions} actions
 * @param {boolean} outcomes
 */
function suggestions(card, names, actions, outcomes) {
  if (!card.suggestions.length) return [html("p", { class: "why" }, "The audit suggests no change to this row.")];
  const lines = card.suggestions.map((suggestion) => suggestionLine(card, suggestion, names, actions, outcomes));
  const open = card.suggestions.filter(({ state }) => state === "open").length;
  const whole = ["Accept", "Reject"].map((title) => {
    const act = () => actions.ask({ task: "decide", verdict: title.toLowerCase(), row: card.row, whole: true });
    return button(`${title}-row`, `${title} these ${number(open)}`, act, { key: `⇧${title[0]}` });
  });
  const about = card.suggestions.length > 1 && card.label !== null ? `Why ${names[card.label]}? ` : "Why? ";
  return [
    html("ul", { class: "suggestions scrolls" }, ...lines),
    open > 1 ? html("div", { class: "line whole" }, ...whole) : "",
    html("p", { class: "why" }, html("b", {}, about), card.why.join(" ")),
  ];
}

/**
 * A text in pieces, of which every second is one of the words. Scripts without spaces have no word boundaries.
 * @param {string} text
 * @param {string[]} words
 */
export function splitAtWords(text, words) {
  if (!words.length) return [text];
  const any = words.map((word) => word.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&")).join("|");
  return text.split(new RegExp(`(?<![\\p{sc=Latin}\\d])(${any})(?![\\p{sc=Latin}\\d])`, "iu"));
}

/** @param {Card} card */
function contents({ texts, values, moreValues, marked }) {
  const withMarks = (/** @type {string} */ text) =>
    splitAtWords(text, marked.words).map((piece, place) => (place % 2 ? html("mark", {}, piece) : piece));
  const paragraphs = texts.map(([column, text]) =>
    html("p", { dir: "auto" }, html("small", {}, `${column} `), ...withMarks(text)),
  );
  const pairs = values.map(([column, text]) =>
    html(marked.columns.includes(column) ? "mark" : "span", {}, html("small", {}, `${column} `), text),
  );
  return [
    texts.length ? html("div", { class: "texts scrolls" }, ...paragraphs) : "",
    html("div", { class: "values" }, ...pairs, moreValues ? html("small", {}, `and ${number(moreValues)} more`) : ""),
  ];
}

/**
 * @param {Card} card
 * @param {string[]} names
 * @param {Actions} actions
 */
function tagLine(card, names, { ask, editTags }) {
  const chips = [...new Set([...card.given, ...card.tags])].map((label) => {
    const has = card.tags.includes(label);
    const kind = `chip ${has ? (card.given.includes(label) ? "" : "adds") : "removes"}`;
    const name = `${has ? "Remove" : "Put back"} ${names[label]}`;
    return button(`tag-${label}`, names[label], () => ask({ task: "edit", row: card.row, label }), { kind, name });
  });
  const unknown = card.unknown.length ? html("small", {}, `${counted(card.unknown.length, "label")} unknown`) : "";
  return html(
    "div",
    { class: "line tags" },
    html("small", {}, "Tags"),
    html("div", { class: "chips scrolls" }, ...(chips.length ? chips : ["none"]), unknown),
    button("edit", "Edit", editTags, { key: "E" }),
  );
}

/**
 * @param {Card} card
 * @param {string[]} names
 * @param {Actions} actions
 * @param {HTMLElement[]} pictures
 */
function similarRows({ similar, label }, names, { ask }, pictures = []) {
  const rows = similar.map(({ row, title, excerpt, tags, unknown }, place) => {
    const others = tags.filter((tag) => tag !== label).map((tag) => names[tag]);
    const more = others.length > MOST_NAMED ? ` and ${others.length - MOST_NAMED} more` : "";
    const listed = others.slice(0, MOST_NAMED).join(", ") + more;
    const has = label === null ? "" : tags.includes(label) ? "✓ yes" : unknown.includes(label) ? "?" : "no";
    return html(
      "tr",
      {},
      html(
        "th",
        { scope: "row" },
        button(`similar-${row}`, title, () => ask({ task: "open", row }), { kind: "link" }),
      ),
      html("td", { title: excerpt, dir: "auto" }, pictures[place] ?? "", excerpt),
      html("td", {}, has),
      html("td", { title: listed }, listed),
    );
  });
  const titles = ["Similar rows", "Values", ...(label === null ? ["", "Tags"] : [names[label], "Other tags"])];
  const head = html(
    "tr",
    {},
    ...titles.map((title) => (title ? html("th", { scope: "col", title }, title) : html("td"))),
  );
  return rows.length ? html("table", { class: "similar" }, html("thead", {}, head), html("tbody", {}, ...rows)) : "";
}

/**
 * @param {Card} card
 * @param {string[]} names The labels'.
 * @param {Actions} actions
 * @param {boolean} outcomes Whether the labels record what happened, and are nobody's judgement.
 * @param {import("./picture.js").CardPictures} [pictures]
 */
export function cardBody(card, names, actions, outcomes, pictures) {
  return [
    ...suggestions(card, names, actions, outcomes),
    pictures?.own ?? "",
    ...contents(card),
    tagLine(card, names, actions),
    similarRows(card, names, actions, pictures?.similar),
  ];
}
