/** Shows what the server wrote: the columns' profile, or the drivers. It reports a click on a role or on a label. */

import { html, mounted } from "./dom.js";
import { saveMenu } from "./saving.js";

export default mounted((/** @type {import("./dom.js").Component<{markup: string}>} */ latest) => {
  const root = html("div", { class: "live" });
  let shown = "";
  root.onclick = ({ target }) => {
    if (!(target instanceof Element)) return;
    const label = target.closest("[data-label]")?.getAttribute("data-label");
    const column = target.closest("details")?.dataset.column;
    if (label) latest.setTriggerValue("action", label);
    if (target.matches(".roles button"))
      latest.setTriggerValue("action", { column, role: target.getAttribute("value") });
  };
  return {
    root,
    update(component) {
      latest = component;
      if (shown === component.data.markup) return;
      const open = [...root.querySelectorAll("details")].filter((each) => each.open).map((each) => each.dataset.column);
      const focused = root.contains(document.activeElement) && document.activeElement?.closest("details");
      root.innerHTML = shown = component.data.markup; // the server has escaped the user's text
      for (const each of root.querySelectorAll("details")) {
        each.open = open.includes(each.dataset.column);
        if (focused && focused.dataset.column === each.dataset.column) each.querySelector("summary")?.focus();
      }
      for (const picture of root.querySelectorAll(".driver, .map")) picture.append(saveMenu());
    },
  };
});
