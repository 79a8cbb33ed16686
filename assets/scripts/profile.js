/** Shows the profile that the server wrote, and reports a click on a role. */

import { html, mounted } from "./dom.js";

export default mounted(
  /** @param {import("./dom.js").Component<{markup: string}>} first */
  (first) => {
    const root = html("div", { class: "live" });
    let [latest, shown] = [first, ""];
    root.onclick = ({ target }) => {
      if (!(target instanceof HTMLButtonElement)) return;
      latest.setTriggerValue("action", { column: target.closest("details")?.dataset.column, role: target.value });
    };
    return {
      root,
      update(component) {
        latest = component;
        if (shown === component.data.markup) return;
        const open = [...root.querySelectorAll("details")]
          .filter((each) => each.open)
          .map((each) => each.dataset.column);
        const focused = root.contains(document.activeElement) && document.activeElement?.closest("details");
        root.innerHTML = shown = component.data.markup; // the server has escaped the user's text
        for (const each of root.querySelectorAll("details")) {
          each.open = open.includes(each.dataset.column);
          if (focused && focused.dataset.column === each.dataset.column) each.querySelector("summary")?.focus();
        }
      },
    };
  },
);
