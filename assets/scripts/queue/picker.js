/** Choosing one of many labels by typing a part of its name. */

import { html, reading } from "../dom.js";
import { clamp } from "../numbers.js";

/** @typedef {{name: string, chosen: boolean, pick: () => void}} Option */

/**
 * The options whose names hold the text: first one that equals it, then those that start with it.
 * @param {Option[]} options
 * @param {string} text
 */
export function matching(options, text) {
  const typed = text.trim().toLowerCase();
  /** @param {Option} option */
  const rank = ({ name }) => Number(name.toLowerCase() !== typed) + Number(!name.toLowerCase().startsWith(typed));
  return options.filter(({ name }) => name.toLowerCase().includes(typed)).sort((a, b) => rank(a) - rank(b));
}

export function picker() {
  /** @type {Option[]} */
  let options = [];
  let matches = options;
  let active = 0;
  const title = html("label", { for: "queue-search" });
  const input = html("input", {
    id: "queue-search",
    role: "combobox",
    autocomplete: "off",
    placeholder: "Type a name",
  });
  const list = html("ul", { id: "queue-options", role: "listbox" });
  const hint = reading("↑ ↓ to move, Enter to choose, Esc to close");
  const root = html("dialog", { class: "picker", closedby: "any" }, title, input, list, hint);
  input.setAttribute("aria-controls", list.id);
  input.ariaExpanded = "true";

  /** @param {Option | undefined} option */
  function pick(option) {
    if (!option) return;
    root.close();
    option.pick();
  }

  function search() {
    matches = matching(options, input.value);
    const items = matches.map((option, place) => {
      const item = html("li", { id: `queue-option-${place}`, role: "option" }, option.name);
      item.ariaChecked = String(option.chosen);
      item.onclick = () => pick(option);
      return item;
    });
    list.replaceChildren(...(items.length ? items : [html("li", { class: "reading" }, "No label has that name.")]));
    activate(0);
  }

  /** @param {number} place */
  function activate(place) {
    list.children[active]?.classList.remove("active");
    active = clamp(place, 0, matches.length - 1);
    if (!matches.length) return;
    list.children[active].classList.add("active");
    list.children[active].scrollIntoView({ block: "nearest" });
    input.setAttribute("aria-activedescendant", list.children[active].id);
  }

  input.oninput = search;
  input.onkeydown = (event) => {
    if (event.isComposing || !["Enter", "ArrowUp", "ArrowDown"].includes(event.key)) return;
    event.preventDefault();
    if (event.key === "Enter") pick(matches[active]);
    else activate(active + (event.key === "ArrowUp" ? -1 : 1));
  };
  return {
    root,
    /**
     * @param {string} question
     * @param {Option[]} offered
     */
    open(question, offered) {
      [title.textContent, input.value, options] = [question, "", offered];
      root.showModal();
      search();
    },
  };
}
