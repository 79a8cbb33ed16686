/** The scenes, the tool bar and the settings. */

import { button, html, menu } from "../dom.js";
import { sliderRow } from "../sliders.js";
import { reshaped } from "./sketch.js";

/** @typedef {import("./sketch.js").Setup} Setup */
/** @typedef {import("./sketch.js").Sketch} Sketch */

/**
 * Buttons of which one is pressed.
 * @param {string} name
 * @param {Record<string, {title: string}>} options
 * @param {(key: string) => void} chosen
 */
export function choice(name, options, chosen) {
  const keys = Object.keys(options);
  const buttons = keys.map((key) => button(options[key].title, () => chosen(key)));
  return {
    root: html("div", { class: "choice", role: "group", "aria-label": name }, html("span", {}, name), ...buttons),
    buttons,
    show: (/** @type {string} */ key) =>
      buttons.forEach((each, place) => (each.ariaPressed = `${keys[place] === key}`)),
  };
}

/**
 * @param {string} name
 * @param {Record<string, {title: string}>} options
 * @param {(key: string) => unknown} [chosen]
 */
export function titledMenu(name, options, chosen) {
  return menu(
    name,
    Object.entries(options).map(([value, { title }]) => [value, title]),
    chosen,
  );
}

/**
 * The controls that set a sketch's values. The rival's menu heads its own board.
 * @param {Setup} setup
 * @param {() => Sketch} sketch
 * @param {(sketch: Sketch) => void} change
 * @param {() => void} commit
 */
export function settings(setup, sketch, change, commit) {
  /** @param {Partial<Sketch>} values */
  function set(values) {
    change({ ...sketch(), ...values });
    commit();
  }
  /** @param {import("../sliders.js").Slider} slider */
  const row = (slider) => ({
    slider,
    ...sliderRow(slider, (key, value) => change({ ...sketch(), [key]: value }), commit, `sketch-${slider.key}`),
  });
  const rows = setup.sliders.map(row);
  const knobs = new Map(Object.entries(setup.rivals).map(([name, { knob }]) => [name, knob && row(knob)]));
  const rival = titledMenu("Rival", setup.rivals, (name) => set({ rival: name, knob: setup.rivals[name].start }));
  const shape = titledMenu("True regions", setup.shapes, (name) => set(reshaped(setup, sketch(), name)));
  const counts = { 2: { title: "Two labels" }, 3: { title: "Three labels" } };
  const count = titledMenu("Number of labels", counts, (key) => set({ n_labels: Number(key) }));
  const knobPlace = html("div", { class: "slider" });
  const root = html("div", { class: "sliders settings" }, ...rows.map((each) => each.root), knobPlace, count, shape);

  function show() {
    const [now, knob] = [sketch(), knobs.get(sketch().rival)];
    for (const each of knob ? [...rows, knob] : rows) each.show(each.slider, Reflect.get(now, each.slider.key));
    if (knobPlace.firstChild !== knob?.root) knobPlace.replaceChildren(knob?.root ?? "");
    [rival.value, shape.value, count.value] = [now.rival, now.shape, String(now.n_labels)];
    rival.title = setup.rivals[now.rival].summary;
  }
  return { root, rival, show };
}
