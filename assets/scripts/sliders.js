/** Sliders that report every step of a drag. */

import { html, mounted, redraw } from "./dom.js";
import { accept, follow, isPending, move, positions, release } from "./positions.js";

/**
 * @typedef {object} Slider
 * @property {string} key
 * @property {string} title
 * @property {number[]} options
 * @property {string[]} texts
 * @property {string} [help]
 * @property {string} [colour]
 * @property {string} [note]
 * @property {boolean} [narrow]
 * @property {boolean} [disabled]
 */
/** @typedef {import("./dom.js").Component<{sliders: Slider[]}>} Component */

const KEY_PAUSE = 400; // milliseconds without an arrow key, which count as a release

/**
 * @param {Slider} slider
 * @param {(key: string, value: number) => void} moved
 * @param {() => void} letGo
 * @param {string} id Of its own, if the sidebar has a slider with the same key.
 */
export function sliderRow(slider, moved, letGo, id = `slider-${slider.key}`) {
  const input = html("input", { type: "range", id, name: slider.key, min: 0, max: slider.options.length - 1 });
  const [value, note] = [html("span", { class: "value", "aria-hidden": "true" }), html("small")];
  const heading = html("div", { class: "heading" }, html("label", { for: id }, slider.title));
  if (slider.help) {
    input.setAttribute("aria-describedby", `${id}-help`);
    const help = html("span", { id: `${id}-help`, role: "tooltip" }, slider.help);
    heading.append(html("span", { class: "help", tabindex: 0 }, html("span", { "aria-hidden": "true" }, "?"), help));
  }
  heading.append(value);
  const root = html("div", { class: slider.narrow ? "slider narrow" : "slider" }, heading, input, note);
  if (slider.colour) root.style.setProperty("--accent", slider.colour);

  let [pressed, pause] = [false, 0];
  const end = () => {
    pressed = false;
    clearTimeout(pause);
    letGo();
  };
  input.addEventListener("input", () => {
    moved(slider.key, slider.options[input.valueAsNumber]);
    clearTimeout(pause);
    if (!pressed) pause = window.setTimeout(end, KEY_PAUSE);
  });
  input.addEventListener("pointerdown", () => (pressed = true));
  // A tap moves the thumb only after the finger is up, and a touch that drags ends with no pointerup.
  for (const event of ["pointerup", "touchend", "touchcancel", "blur"]) input.addEventListener(event, end);
  input.addEventListener("change", () => pressed && end());

  /**
   * @param {Slider} latest
   * @param {number} position
   */
  function show(latest, position) {
    const place = slider.options.indexOf(position);
    if (input.valueAsNumber !== place) input.valueAsNumber = place;
    input.style.setProperty("--filled", `${(100 * place) / (slider.options.length - 1)}%`);
    input.setAttribute("aria-valuetext", slider.texts[place]);
    input.disabled = Boolean(latest.disabled);
    redraw(value, slider.texts[place]);
    redraw(note, latest.note ?? "");
  }
  return { root, show };
}

export default mounted(() => {
  const root = html("div", { class: "sliders" });
  /** @type {Component} */
  let component;
  /** @type {ReturnType<typeof sliderRow>[]} */
  let rows = [];
  let built = "";
  return {
    root,
    /** @param {Component} latest */
    update(latest) {
      component = latest;
      const steps = JSON.stringify(latest.data.sliders.map((slider) => [slider.key, slider.options]));
      if (steps !== built) {
        built = steps;
        rows = latest.data.sliders.map((slider) => sliderRow(slider, move, () => release(component)));
        root.replaceChildren(...rows.map((row) => row.root));
      }
      follow(root, () => {
        root.toggleAttribute("data-pending", isPending());
        document.documentElement.toggleAttribute("data-moving", isPending());
        component.data.sliders.forEach((slider, place) => rows[place].show(slider, positions[slider.key]));
      });
      accept(latest);
    },
  };
});
