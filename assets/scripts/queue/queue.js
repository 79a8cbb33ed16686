/** The review queue. It sends the server each command in turn, shows the answer, and keeps the decisions in it. */

import { requester } from "../connection.js";
import { html, mounted } from "../dom.js";
import { acknowledged, takeWrites } from "../kept/mirror.js";
import { counted } from "../numbers.js";
import { send } from "../positions.js";
import { cardBody } from "./card.js";
import { ending, filters, heading, rowList, spotCheck, standing } from "./controls.js";
import { KEYS_READING, keyAction } from "./keys.js";
import { labelTable } from "./labels.js";
import { picker } from "./picker.js";
import { cardPictures } from "./picture.js";

/**
 * @typedef {object} Data
 * @property {string} handle
 * @property {string[]} names The labels'.
 * @property {boolean} outcomes Whether they record what happened.
 * @property {{handle: string, palette: import("../heatmap.js").Palette}} [pictures]
 */
/** @typedef {import("../dom.js").Component<Data>} Component */
/** @typedef {import("./pieces.js").View} View */

const DECIDING = ["decide", "edit", "accept_all", "undo"];

export default mounted(() => {
  /** @type {Component} */
  let component;
  /** @type {View | null} */
  let view = null;
  /** @type {import("./pieces.js").Command[]} */
  let commands = [];
  /** @type {ReturnType<typeof labelTable>} */
  let table;
  /** @type {ReturnType<typeof cardPictures> | undefined} */
  let picturesOf;
  let dropped = "";
  const parts = ["labels", "bulk", "list", "line toolbar", "card", "standing"];
  const [labels, bulk, list, toolbar, card, checks] = parts.map((name) => html("div", { class: name }));
  const [news, effect, alert] = [html("span", { role: "status" }), html("b"), html("p", { role: "alert" })];
  const search = picker();
  const root = html(
    "div",
    { class: "live queue", tabindex: -1, "data-state": "solving" },
    checks,
    html(
      "div",
      { class: "columns" },
      labels,
      html("div", { class: "work" }, toolbar, alert, card, html("p", { class: "reading keys" }, KEYS_READING)),
      html("div", { class: "beside" }, html("p", { class: "effect" }, effect), bulk, list),
    ),
    search.root,
  );
  const names = () => component.data.names;

  /** @type {import("./pieces.js").Actions} */
  const actions = {
    ask(command) {
      if (command.task !== "show") dropped = "";
      commands.push({ ...command, id: Math.random(), acknowledged: acknowledged() });
      root.dataset.state = "solving";
      commandRequests.wake();
    },
    editTags() {
      const shown = view?.card;
      if (!shown) return;
      const options = names().map((name, label) => ({
        name,
        chosen: shown.tags.includes(label),
        pick: () => actions.ask({ task: "edit", row: shown.row, label }),
      }));
      search.open(
        `Add or remove a tag of ${shown.title}`,
        options.sort((a, b) => Number(b.chosen) - Number(a.chosen)),
      );
    },
    pickLabel() {
      const options = [null, ...names().keys()].map((label) => ({
        name: label === null ? "All labels" : names()[label],
        chosen: label === view?.filter.label,
        pick: () => actions.ask({ task: "filter", label }),
      }));
      search.open("Review only one label", options);
    },
    download() {
      /** @type {HTMLElement | null} */ (document.querySelector(".st-key-open_downloads button"))?.click();
    },
  };

  const commandRequests = requester(
    "frame",
    () => (commands.length ? { handle: component.data.handle, question: commands[0], take } : null),
    (message) => {
      alert.textContent = message || dropped;
    },
    () => send(component),
  );

  /** @param {View} answer */
  function take(answer) {
    commands.shift();
    view = answer;
    takeWrites(answer.writes);
    show(answer);
    if (!commands.length) root.dataset.state = "done";
  }

  /** @param {View} shown */
  function show(shown) {
    const focused = root.contains(document.activeElement) ? document.activeElement : null;
    table.show(shown);
    checks.replaceChildren(...standing(shown));
    [news.textContent, news.title, effect.textContent] = [shown.news, shown.news, shown.effect];
    toolbar.replaceChildren(...filters(shown, names(), actions), news);
    const { outcomes, pictures } = component.data;
    if (pictures) picturesOf ??= cardPictures(pictures.palette, () => send(component));
    const pictured = pictures && shown.card ? picturesOf?.(pictures.handle, shown.card) : undefined;
    const body = shown.card ? cardBody(shown.card, names(), actions, outcomes, pictured) : [ending(shown, actions)];
    card.replaceChildren(shown.card || shown.counts.rows ? heading(shown, actions) : "", ...body);
    bulk.replaceChildren(...spotCheck(shown, actions));
    list.replaceChildren(...rowList(shown, names(), actions));
    const current = /** @type {HTMLElement | null} */ (card.querySelector(".suggestions .current"));
    current?.parentElement?.scrollTo(0, current.offsetTop - current.offsetHeight);
    if (focused instanceof HTMLElement && !focused.isConnected) {
      const again = root.querySelector(`[data-id="${focused.dataset.id}"]:enabled`) ?? root;
      /** @type {HTMLElement} */ (again).focus({ preventScroll: true });
    }
  }

  /** @param {KeyboardEvent} event */
  function onKey(event) {
    if (!root.isConnected) return removeEventListener("keydown", onKey, true);
    const act = keyAction(event, (view?.card?.suggestions.length ?? 0) > 1, actions);
    if (!act) return;
    // Streamlit would run the page again on R.
    event.preventDefault();
    event.stopPropagation();
    if (!root.contains(document.activeElement)) root.focus({ preventScroll: true });
    // A key that is held down may leaf through the rows, but decides nothing unseen.
    const isReady = view && !root.closest('[data-stale="true"]');
    if (isReady && (!event.repeat || (event.key.startsWith("Arrow") && !commands.length))) act();
  }

  return {
    root,
    /** @param {Component} latest */
    update(latest) {
      const [before, { handle }] = [component?.data, latest.data];
      component = latest;
      if (before?.handle !== handle) {
        // They meant the card that was shown then, so they are not sent to the new queue.
        const count = commands.filter(({ task }) => DECIDING.includes(task)).length;
        if (count) dropped = `The queue was opened anew, without your last ${counted(count, "step")}.`;
        [view, commands, table] = [null, [], labelTable(latest.data.names, actions)];
        labels.replaceChildren(...table.elements);
      }
      addEventListener("keydown", onKey, true);
      actions.ask({ task: "show" });
    },
  };
});
