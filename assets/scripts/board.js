/** Explore's live board: it follows the sliders with frames from real solves. */

import { asker } from "./connection.js";
import { html, mounted, redraw } from "./dom.js";
import { HEIGHT, panels } from "./panels.js";
import { sliderPath } from "./path.js";
import { accept, follow, isHeld, move, positions, release, send } from "./positions.js";

/** @typedef {import("./panels.js").Frame} Frame */
/** @typedef {{finished: boolean, message: string, moves: Record<string, number>, button: string}} Advice */
/** @typedef {{finished: boolean, cells: [number, number][], reading: string}} Evidence */
/**
 * @typedef {object} Data
 * @property {string} handle
 * @property {string} path The key of the slider last touched.
 * @property {Record<string, {title: string, options: number[]}>} steps
 * @property {import("./heatmap.js").Palette} palette
 */
/** @typedef {import("./dom.js").Component<Data>} Component */

const QUICK = 0.6; // seconds a solve, above which the path and the decoy test wait for a request
const REST = 200; // milliseconds that the sliders must rest before the path and the advice are asked for

export default mounted(() => {
  /** @type {Component} */
  let component;
  /** @type {{handle: string, values: string, frame: Frame} | undefined} */
  let shown;
  /** The trial whose decoy test the heatmaps tell of. @type {{id: string, finished: boolean} | undefined} */
  let test = { id: "", finished: false };
  let [touched, advised, asked, rest, isResting] = ["", "", 0, 0, false];
  const path = sliderPath(HEIGHT, (key, value) => moveTo({ [key]: value }), refresh);
  const view = panels(path.root);
  const advice = html("div", { class: "overlay advice", role: "status" });
  const complain = (/** @type {string} */ message) => redraw(view.notice, message);
  const frames = asker("frame", frameErrand, complain, () => send(component));
  const extras = asker("extra", extraErrand, complain, () => send(component));
  const decoys = asker("queued", evidenceErrand, complain, () => send(component));
  const isIdle = () => view.root.isConnected && isResting && frames.settled;

  /** @returns {import("./connection.js").Errand<Frame> | null} */
  function frameErrand() {
    if (!view.root.isConnected) return null;
    const [{ handle }, values] = [component.data, ownPositions()];
    // During a drag, the rows keep their order and the colours their scale.
    const layout = isHeld() && shown?.handle === handle ? shown.frame.layout : null;
    /** @param {Frame} frame */
    function take(frame) {
      view.draw(frame, component.data.palette, shown?.handle !== handle);
      shown = { handle, values: JSON.stringify(values), frame };
      Object.assign(view.root.dataset, { values: shown.values, objective: frame.status.objective });
      if (advised !== handle + shown.values) forgetAdvice();
      refresh();
    }
    return { handle, question: { task: "frame", values, layout }, take };
  }

  /** @returns {import("./connection.js").Errand<any> | null} */
  function extraErrand() {
    if (!shown || !isIdle()) return null;
    const [{ handle, steps }, isQuick] = [component.data, shown.frame.seconds < QUICK];
    return (
      adviceErrand(handle + shown.values, shown.frame.empty) ??
      path.errand(handle, touched, steps[touched].options, isQuick, ownPositions())
    );
  }

  /** The decoy test depends on the rows and their noise alone. */
  const trialId = () => JSON.stringify([component.data.handle, positions.share, positions.size]);

  /** @returns {import("./connection.js").Errand<Evidence> | null} */
  function evidenceErrand() {
    const id = trialId();
    if (!shown || !isIdle() || isHeld() || test?.finished) return null;
    if (!test && shown.frame.seconds >= QUICK && !path.isRequested(component.data.handle)) return null;
    /** @param {Evidence} answer */
    function take(answer) {
      if (id !== trialId()) return;
      test = { id, finished: answer.finished };
      view.heatmaps.mark(answer.cells, answer.reading);
    }
    return {
      handle: component.data.handle,
      id: id + asked,
      question: { task: "evidence", values: ownPositions() },
      take,
    };
  }

  /**
   * @param {string} id
   * @param {("W" | "M")[]} empty
   * @returns {import("./connection.js").Errand<Advice> | null}
   */
  function adviceErrand(id, empty) {
    if (!empty.length || advised === id) return null;
    const { handle } = component.data;
    /** @param {Advice} answer */
    function take(answer) {
      if (id !== `${shown?.handle}${shown?.values}`) return;
      const button = html("button", { type: "button" }, answer.button);
      button.onclick = () => moveTo(answer.moves);
      advice.replaceChildren(html("p", {}, answer.finished ? answer.message : "Looking for the cause…"));
      if (answer.finished && Object.keys(answer.moves).length)
        advice.append(button, html("small", {}, "Checked by a solve."));
      view.heatmaps.parts[empty[0]].append(advice);
      if (answer.finished) advised = id;
    }
    return { handle, id: `${id}${asked}`, question: { task: "advice", values: ownPositions() }, take };
  }

  function forgetAdvice() {
    [advised, asked] = ["", asked + 1];
    advice.remove();
  }

  function ownPositions() {
    return Object.fromEntries(Object.keys(component.data.steps).map((key) => [key, positions[key]]));
  }

  /** @param {Record<string, number>} moves */
  function moveTo(moves) {
    for (const [key, value] of Object.entries(moves)) move(key, value);
    release(component);
  }

  function refresh() {
    view.root.dataset.state = frames.settled ? "settled" : "solving";
    path.follow(component.data.handle, touched, component.data.steps[touched].title);
    if (test && test.id !== trialId()) {
      test = undefined;
      view.heatmaps.mark([], "The Features page tests it against chance.");
    }
    frames.wake();
    extras.wake();
    decoys.wake();
  }

  return {
    root: view.root,
    /** @param {Component} latest */
    update(latest) {
      if (latest.data.path !== component?.data.path && !isHeld()) touched = latest.data.path;
      touched ||= latest.data.path;
      component = latest;
      follow(view.root, (moved) => {
        if (moved && moved in component.data.steps) touched = moved;
        if (moved || !rest) {
          isResting = false;
          clearTimeout(rest);
          rest = setTimeout(() => {
            isResting = true;
            refresh();
          }, REST);
        }
        refresh();
      });
      accept(latest);
    },
  };
});
