/** The Playground. The sketch lives here, and the server answers for it with frames: no action reruns the page. */

import { entry } from "../address.js";
import { button, html } from "../dom.js";
import { send } from "../positions.js";
import { choice, settings } from "./controls.js";
import { keeper, reopenLatest } from "./keeping.js";
import { listen } from "./pointer.js";
import { results } from "./results.js";
import { drawingKey, pointsNear } from "./sketch.js";
import { spoiler } from "./spoiling.js";
import { takeaway } from "./takeaway.js";
import { timeline } from "./timeline.js";
import { TOOLS } from "./tools.js";

/** @typedef {import("./sketch.js").Sketch} Sketch */
/** @typedef {import("./results.js").State} State */
/**
 * @typedef {object} Data
 * @property {string} handle
 * @property {import("./sketch.js").Setup} setup
 * @property {State} start What the address named on arrival.
 * @property {boolean} isBare Whether it named nothing.
 */
/** @typedef {import("../dom.js").Component<Data>} Component */

const REST = 120; // milliseconds that a held pointer must rest before the audit is asked for
const AIMING = 40; // and that one must stay on a point before the click's frame is
const NO_SCENE = "These points came with the link. A ring marks each one whose labels are wrong.";
const FINGERS = "A swipe up or down scrolls. To drag or brush, rest your finger first, or start sideways.";

/** What the keyboard does. */
function keys() {
  const key = (/** @type {string} */ name, /** @type {string} */ effect) => [html("kbd", {}, name), ` ${effect} `];
  return html(
    "p",
    { class: "reading keys" },
    ...key("Tab", "goes to a board."),
    ...key("← ↑ ↓ →", "move the tool."),
    ...key("Space", "presses it; hold it to drag."),
    ...key("Ctrl Z", "undoes, and"),
    ...key("Ctrl Shift Z", "redoes (⌘ on a Mac)."),
  );
}

/** @param {Component} component */
function playground(component) {
  const { setup } = component.data;
  let ownPoints = component.data.start; // the last that came without a scene
  const [steps, kept] = [timeline(component.data.start), keeper(setup, refresh)];
  let [tool, label, message, controlsShown] = ["flip", 0, "", ""];
  let aimedAt = "";
  let [rest, aiming, painting] = [0, 0, 0]; // the ids of timers, or 0 while none runs
  const sketch = () => steps.now.sketch;

  const scenes = choice("Scene", setup.scenes, openScene);
  const tools = choice("Tool", TOOLS, (key) => act(() => (tool = key)));
  const labelTitles = Object.fromEntries(setup.labels.map(({ name }, place) => [place, { title: name }]));
  const labels = choice("Label", labelTitles, (key) => act(() => (label = Number(key))));
  labels.buttons.forEach((each, place) => each.style.setProperty("--accent", setup.labels[place].colour));
  const [undo, redo] = [button("Undo", () => act(steps.undo)), button("Redo", () => act(steps.redo))];
  const reset = button("Reset", () => (steps.now.scene ? openScene(steps.now.scene) : open(ownPoints)));
  const clear = button("Clear", () => act(() => change({ ...sketch(), points: [] })));
  const [story, challenge, hint] = [html("span"), html("b"), html("p", { class: "hint", role: "status" })];
  const controls = settings(setup, sketch, change, () => act(() => {}));
  const server = { handle: () => (root.isConnected ? component.data.handle : ""), rerun: () => send(component) };
  const shown = results(setup, controls.rival, {
    ...server,
    sketch,
    isResting: () => !rest,
    answered: refresh,
  });
  const noise = spoiler(setup, {
    ...server,
    sketch,
    say,
    isIdle: () => shown.stage === "done",
    step(next, frame) {
      shown.remember(next, frame);
      act(() => change(next));
    },
  });
  takeaway(setup, { ...server, sketch, say, obstacle: () => shown.obstacle, keep: () => kept.keep(steps.now) });
  const stage = () => (noise.isSettled && kept.isHome ? shown.stage : "fitting");
  const isSettled = () => stage() === "done" && kept.isWritten(steps.now);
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
    html("div", { class: "stage" }, hint, html("p", { class: "reading fingers" }, FINGERS), ...shown.parts, keys()),
    controls.root,
  );

  for (const board of shown.boards) {
    listen(board, setup.side, {
      press(place, reach) {
        say("");
        return TOOLS[tool].press({ setup, sketch, change, say, label, reach }, place);
      },
      aim,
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
    kept.keep(steps.now).then(refresh);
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
    open({ scene, sketch: setup.scenes[scene].sketch });
  }

  /** @param {State} state */
  function open(state) {
    act(() => ([steps.now, tool, label] = [state, "flip", 0]));
  }

  /** Show what the address names, as a step that can be undone. @param {State} start */
  function arrive(start) {
    if (JSON.stringify(start) !== JSON.stringify(steps.now)) [steps.now, tool, label, message] = [start, "flip", 0, ""];
    if (!start.scene) ownPoints = start;
    steps.commit();
    kept.settle(steps.now).then(refresh);
  }

  /**
   * Try the tool on a copy of the sketch.
   * @param {import("./sketch.js").Place} place
   * @param {number} reach
   * @param {boolean} isPressed
   */
  function aim(place, reach, isPressed) {
    let next = sketch();
    const trial = { sketch: () => next, change: (/** @type {Sketch} */ each) => (next = each), say() {} };
    TOOLS[tool].press({ setup, label, reach, ...trial }, place)?.release?.();
    if (aimedAt === JSON.stringify(next) && !isPressed) return;
    aimedAt = JSON.stringify(next);
    clearTimeout(aiming);
    if (isPressed) shown.expect(next);
    else aiming = setTimeout(shown.expect, AIMING, next);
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
    if (!isSettled()) root.dataset.state = "solving";
    noise.ask();
    shown.ask();
    painting ||= requestAnimationFrame(paint);
  }

  /** Text that is written again is painted again, so this waits for a change. */
  function paintControls() {
    const scene = setup.scenes[steps.now.scene];
    const isChanged = scene && JSON.stringify(scene.sketch) !== JSON.stringify(sketch());
    const isRedrawn = scene && drawingKey(scene.sketch) !== drawingKey(sketch());
    const wanted = JSON.stringify([steps.now.scene, isChanged, isRedrawn, tool, label, { ...sketch(), points: [] }]);
    if (wanted === controlsShown) return;
    controlsShown = wanted;
    scenes.show(isRedrawn ? "" : steps.now.scene);
    tools.show(tool);
    labels.show(String(label));
    labels.buttons.forEach((each, place) => (each.hidden = place >= sketch().n_labels));
    story.textContent = !scene ? NO_SCENE : isChanged ? `Before your changes: ${scene.story}` : scene.story;
    story.classList.toggle("past", Boolean(isChanged));
    challenge.textContent = scene?.challenge ?? "";
    controls.show();
  }

  function paint() {
    painting = 0;
    paintControls();
    [undo.disabled, redo.disabled] = [!steps.canUndo, !steps.canRedo];
    const advice = shown.obstacle || message || TOOLS[tool].hint(setup.labels[label].name);
    if (hint.textContent !== advice) hint.textContent = advice;
    hint.classList.toggle("notes", Boolean(shown.obstacle || message));
    shown.draw();
    Object.assign(root.dataset, { stage: stage(), state: isSettled() ? "settled" : "solving" });
  }

  return {
    root,
    /** @param {Component} latest */
    update(latest) {
      component = latest;
      if (!kept.isHome && latest.data.entry === entry()) arrive(latest.data.start);
      refresh();
    },
  };
}

/** One for the whole visit, so that the steps to undo outlast a look at another page. @type {ReturnType<typeof playground>} */
let view;

/** @param {Component} component */
export default async function (component) {
  const { isBare, entry: arrival } = component.data;
  if (isBare && arrival === entry() && !location.search.includes("sketch=") && (await reopenLatest())) return;
  view ??= playground(component);
  if (view.root.parentElement !== component.parentElement) component.parentElement.append(view.root);
  view.update(component);
}
