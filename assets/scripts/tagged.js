/** A dropped picture with its tags. A click on a label shows that one's map. */

import { button, html, mounted, reading, title } from "./dom.js";
import { percent } from "./numbers.js";
import { pictureWithMap } from "./pictures.js";

/** @typedef {{name: string, chance: number, tagged: boolean, map: import("./pictures.js").PatchMap}} Label */
/** @typedef {import("./dom.js").Component<{url: string, labels: Label[], palette: import("./heatmap.js").Palette}>} Component */

export default mounted((/** @type {Component} */ first) => {
  const [view, verdict, choices] = [pictureWithMap(first.data.palette), title(), html("div", { class: "choices" })];
  const help = reading("The chance of each label. Click one to see why.");
  let [shown, chosen] = ["", ""]; // the picture, and the label's name

  /** @param {Component} latest */
  function update({ data: { url, labels } }) {
    const tags = labels.filter(({ tagged }) => tagged).map(({ name }) => name);
    const buttons = labels.map((label) =>
      button(`${label.tagged ? "✓ " : ""}${label.name} ${percent(label.chance)}`, () => choose(label)),
    );
    /** @param {Label} label */
    function choose(label) {
      [shown, chosen] = [url, label.name];
      buttons.forEach((each, place) => (each.ariaPressed = String(labels[place] === label)));
      view.draw(url, label.map, `What speaks for “${label.name}”, and against it.`);
    }
    verdict.replaceChildren(html("b", {}, tags.length ? `Its tags: ${tags.join(", ")}` : "It gets no tag."));
    choices.replaceChildren(...buttons);
    choose((url === shown && labels.find(({ name }) => name === chosen)) || labels[0]);
  }
  return { root: html("div", { class: "live tagged" }, verdict, choices, help, view.root), update };
});
