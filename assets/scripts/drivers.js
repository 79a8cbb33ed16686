/** Shows the drivers that the server drew, lets each picture be saved, and reports a click on a label. */

import { html, mounted } from "./dom.js";
import { saveMenu } from "./saving.js";

export default mounted(
  /** @param {import("./dom.js").Component<{markup: string}>} first */
  (first) => {
    const root = html("div", { class: "live" });
    let [latest, shown] = [first, ""];
    root.onclick = ({ target }) => {
      const label = target instanceof Element && target.closest("[data-label]")?.getAttribute("data-label");
      if (label) latest.setTriggerValue("action", label);
    };
    return {
      root,
      update(component) {
        latest = component;
        if (shown === component.data.markup) return;
        root.innerHTML = shown = component.data.markup; // the server has escaped the user's text
        for (const picture of root.querySelectorAll(".driver, .map")) picture.append(saveMenu());
      },
    };
  },
);
