/** On a phone the sidebar covers the board, so one slider at a time stays at the foot of the screen. */

import { html, mounted } from "./dom.js";
import { accept, follow, move, positions, release } from "./positions.js";
import { sliderRow } from "./sliders.js";

export default mounted(() => {
  const [choice, place] = [html("select", { "aria-label": "The slider to show" }), html("div")];
  const root = html("div", { class: "sliders dock" }, choice, place);
  /** @type {import("./sliders.js").Component} */
  let component;
  /** @type {ReturnType<typeof sliderRow>} */
  let row;
  const chosen = () => component.data.sliders[choice.selectedIndex];
  const show = () => row.show(chosen(), positions[chosen().key]);

  function choose() {
    const { key } = chosen();
    row = sliderRow(
      { ...chosen(), key: `docked-${key}`, help: "" },
      (_, value) => move(key, value),
      () => release(component),
    );
    place.replaceChildren(row.root);
  }
  choice.onchange = () => {
    choose();
    show();
  };
  return {
    root,
    /** @param {import("./sliders.js").Component} latest */
    update(latest) {
      component = latest;
      if (!row) {
        choice.append(...latest.data.sliders.map((slider) => html("option", {}, slider.title)));
        choose();
      }
      follow(root, show);
      accept(latest);
    },
  };
});
