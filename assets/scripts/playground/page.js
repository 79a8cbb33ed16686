/** The Playground. The sketch lives here, and the server answers for it with frames: no action reruns the page. */

import { amend, entry } from "../address.js";
import { button, html } from "../dom.js";
import { send } from "../positions.js";
import { choice, settings } from "./controls.js";
import { listen } from "./pointer.js";
import { results } from "./results.js";
import { pointsNear } from "./sketch.js";
import { spoiler } from "./spoiling.js";
import { timeline } from "./timeline.js";
import { TOOLS } from "./tools.js";

/** @typedef {import("./sketch.js").Sketch} Sketch */
/** @typedef {import("./results.js").State} State */
/** @typedef {import("../dom.js").Component<{handle: string, start: State, setup: import("./sketch.js").Setup}>} Component */

const REST = 120; // milliseconds that a held pointer must rest before the audit is asked for
const NOTICED = 300; // milliseconds of waiting, after which what is out of date fades

/** @param {Component} component */
function playground(component) {
  const { setup, start } = component.data;
  const steps = timeline(start);
  let [tool, label, message, controlsShown] = ["flip", 0, "", ""];
  let [rest, painting, fading] = [0, 0, 0]; // the ids of timers, or 0 while none runs
  const sketch = () => steps.now.sketch;

  const scenes = choice("Scene", setup.scenes, openScene);
  const tools = choice("Tool", TOOLS, (key) => act(() => (tool = key)));
  const labelTitles = Object.fromEntries(setup.labels.map(({ name }, place) => [place, { title: name }]));
  const labels = choice("Label", labelTitles, (key) => act(() => (label = Number(key))));
  labels.buttons.forEach((each, place) => each.style.setProperty("--accent", setup.labels[place].colour));
  const [undo, redo] = [button("Undo", () => act(steps.undo)), button("Redo", () => act(steps.redo))];
  const reset = button("Reset", () => openScene(steps.now.scene));
  const clear = button("Clear", () => act(() => change({ ...sketch(), points: [] })));
  const [story, challenge, hint] = [html("span"), html("b"), html("p", { class: "hint", role: "status" })];
  const controls = settings(setup, sketch, change, () => act(() => {}));
  const server = { handle: () => (root.isConnected ? component.data.handle : ""), rerun: () => send(component) };
  const shown = results(setup, controls.rival, {
    ...server,
    state: () => steps.now,
    isResting: () => !rest,
    answered: refresh,
  });
  const noise = spoiler(setup, { ...server, sketch, say, step: (next) => act(() => change(next)) });
  const stage = () => (noise.asking.settled ? shown.stage : "fitting");
  const root = html(
    "div",
    { class: "live playground", "data-state": "solving" },
    html("div", { class: "tools scenes" }, scenes.root, noise.root),
    html("p", { class: "story" }, story, " ", challenge),
    html(
      "div",
      { class: "tools" },
      tools.root,
      labels.root,
      html("div", { class: "choice" }, undo, redo, reset, clear),
    ),
    html("div", { class: "stage" }, hint, ...shown.parts),
    controls.root,
  );

  for (const board of shown.boards) {
    listen(board, setup.side, {
      press(place, reach) {
        say("");
        return TOOLS[tool].press({ setup, sketch, change, say, label, reach }, place);
      },
      done: commit,
      hover: describe,
      radius: () => TOOLS[tool].radius ?? 0,
    });
  }
  addEventListener("keydown", (event) => {
    if (!root.isConnected || !(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== "z") return;
    event.preventDefault();
    act(event.shiftKey ? steps.redo : steps.undo);
  });

  /** A part of a step that can be undone, such as one move of a drag. @param {Sketch} next */
  function change(next) {
    if (JSON.stringify(next) === JSON.stringify(sketch())) return;
    steps.now = { ...steps.now, sketch: next };
    clearTimeout(rest);
    rest = setTimeout(() => {
      rest = 0;
      refresh();
    }, REST);
    refresh();
  }

  function commit() {
    steps.commit();
    clearTimeout(rest);
    rest = 0;
    refresh();
  }

  /** A whole step that can be undone. @param {() => unknown} action */
  function act(action) {
    message = "";
    action();
    commit();
  }

  /** @param {string} scene */
  function openScene(scene) {
    act(() => (steps.now = { scene, sketch: setup.scenes[scene].sketch }));
  }

  /** @param {string} text */
  function say(text) {
    message = text;
    refresh();
  }

  /**
   * @param {import("./sketch.js").Place} place
   * @param {number} reach
   */
  function describe(place, reach) {
    const [point] = pointsNear(setup, sketch(), place, reach);
    const lines = shown.enhanced(point?.[3])?.map((value, column) => {
      return `${setup.labels[column].name}: given ${(point[2] >> column) & 1}, enhanced ${value.toFixed(2)}`;
    });
    return lines?.join("\n") ?? "";
  }

  /** Asks the server at once, and draws at the next animation frame. */
  function refresh() {
    label = Math.min(label, sketch().n_labels - 1);
    if (stage() !== "done") root.dataset.state = "solving";
    noise.asking.wake();
    shown.ask();
    painting ||= requestAnimationFrame(paint);
  }

  /** Text that is written again is painted again, so this waits for a change. */
  function paintControls() {
    const wanted = JSON.stringify([steps.now.scene, tool, label, { ...sketch(), points: [] }]);
    if (wanted === controlsShown) return;
    controlsShown = wanted;
    scenes.show(steps.now.scene);
    tools.show(tool);
    labels.show(String(label));
    labels.buttons.forEach((each, place) => (each.hidden = place >= sketch().n_labels));
    ({ story: story.textContent, challenge: challenge.textContent } = setup.scenes[steps.now.scene]);
    controls.show();
  }

  function fadeIfLate() {
    if (stage() !== "done") {
      fading ||= setTimeout(() => root.classList.add("late"), NOTICED);
      return;
    }
    clearTimeout(fading);
    fading = 0;
    root.classList.remove("late");
  }

  function paint() {
    painting = 0;
    const scene = setup.scenes[steps.now.scene];
    paintControls();
    fadeIfLate();
    story.classList.toggle("past", JSON.stringify(scene.sketch) !== JSON.stringify(sketch()));
    [undo.disabled, redo.disabled] = [!steps.canUndo, !steps.canRedo];
    const advice = shown.obstacle || message || TOOLS[tool].hint(setup.labels[label].name);
    if (hint.textContent !== advice) hint.textContent = advice;
    hint.classList.toggle("notes", Boolean(shown.obstacle || message));
    shown.draw();
    Object.assign(root.dataset, { stage: stage(), state: stage() === "done" ? "settled" : "solving" });
    // Browsers limit how often the address may change, so it waits for a rest.
    if (root.isConnected && component.data.entry === entry() && !rest && shown.key)
      amend({ scene: steps.now.scene, sketch: shown.key });
  }

  return {
    root,
    /** @param {Component} latest */
    update(latest) {
      component = latest;
      refresh();
    },
  };
}

/** One for the whole visit, so that the steps to undo outlast a look at another page. @type {ReturnType<typeof playground>} */
let view;

/** @param {Component} component */
export default function (component) {
  view ??= playground(component);
  if (view.root.parentElement !== component.parentElement) component.parentElement.append(view.root);
  view.update(component);
}
