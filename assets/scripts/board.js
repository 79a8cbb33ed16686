/** Explore's live board: it follows the sliders with frames from real solves. */

import { requester } from "./connection.js";
import { button, html, mounted, redraw } from "./dom.js";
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

export default mounted((/** @type {Component} */ component) => {
  /** @type {{handle: string, values: string, frame: Frame} | undefined} */
  let shown;
  /** The decoy test whose dots are in the heatmaps. @type {{id: string, finished: boolean} | undefined} */
  let decoyTest = { id: "", finished: false };
  let touched = ""; // the key of the slider whose path is drawn
  let advised = ""; // the position that the advice is for
  let round = 0; // part of a query's id, so that an answer that was taken off the page is asked for again
  let [restTimer, isResting] = [0, false];
  const path = sliderPath(HEIGHT, (key, value) => moveTo({ [key]: value }), refresh);
  const view = panels(path.root, component.data.palette);
  const advice = html("div", { class: "overlay advice", role: "status" });
  const notify = (/** @type {string} */ message) => redraw(view.notice, message);
  const frames = requester("frame", frameQuery, notify, () => send(component));
  const extras = requester("extra", extraQuery, notify, () => send(component));
  const decoys = requester("queued", evidenceQuery, notify, () => send(component));
  const isIdle = () => view.root.isConnected && isResting && frames.settled;

  /** @returns {import("./connection.js").Query<Frame> | null} */
  function frameQuery() {
    if (!view.root.isConnected) return null;
    const [{ handle }, values] = [component.data, ownPositions()];
    // During a drag, the rows keep their order and the colours their scale.
    const layout = isHeld() && shown?.handle === handle ? shown.frame.layout : null;
    /** @param {Frame} frame */
    function take(frame) {
      view.draw(frame, shown?.handle !== handle);
      shown = { handle, values: JSON.stringify(values), frame };
      Object.assign(view.root.dataset, { values: shown.values, objective: frame.status.objective });
      if (advised !== handle + shown.values) forgetAdvice();
      refresh();
    }
    return { handle, question: { task: "frame", values, layout }, take };
  }

  /** @returns {import("./connection.js").Query<any> | null} */
  function extraQuery() {
    if (!shown || !isIdle()) return null;
    const [{ handle, steps }, isQuick] = [component.data, shown.frame.seconds < QUICK];
    return (
      adviceQuery(handle + shown.values, shown.frame.empty) ??
      path.query(handle, touched, steps[touched].options, isQuick, ownPositions())
    );
  }

  /** The decoy test depends on the rows and their noise alone. */
  const trialId = () => JSON.stringify([component.data.handle, positions.share, positions.size]);

  /** @returns {import("./connection.js").Query<Evidence> | null} */
  function evidenceQuery() {
    const id = trialId();
    if (!shown || !isIdle() || isHeld() || decoyTest?.finished) return null;
    if (!decoyTest && shown.frame.seconds >= QUICK && !path.isRequested(component.data.handle)) return null;
    /** @param {Evidence} answer */
    function take(answer) {
      if (id !== trialId()) return;
      decoyTest = { id, finished: answer.finished };
      view.heatmaps.mark(answer.cells, answer.reading);
    }
    return {
      handle: component.data.handle,
      id: id + round,
      question: { task: "evidence", values: ownPositions() },
      take,
    };
  }

  /**
   * @param {string} id
   * @param {("W" | "M")[]} empty
   * @returns {import("./connection.js").Query<Advice> | null}
   */
  function adviceQuery(id, empty) {
    if (!empty.length || advised === id) return null;
    const { handle } = component.data;
    /** @param {Advice} answer */
    function take(answer) {
      if (id !== `${shown?.handle}${shown?.values}`) return;
      const apply = button(answer.button, () => moveTo(answer.moves));
      advice.replaceChildren(html("p", {}, answer.finished ? answer.message : "Looking for the cause…"));
      if (answer.finished && Object.keys(answer.moves).length)
        advice.append(apply, html("small", {}, "Checked by a solve."));
      view.heatmaps.parts[empty[0]].append(advice);
      if (answer.finished) advised = id;
    }
    return { handle, id: `${id}${round}`, question: { task: "advice", values: ownPositions() }, take };
  }

  function forgetAdvice() {
    [advised, round] = ["", round + 1];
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
    if (decoyTest && decoyTest.id !== trialId()) {
      decoyTest = undefined;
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
      const isOther = latest.data.path !== component.data.path || latest.data.entry !== component.data.entry;
      if (isOther && !isHeld()) touched = latest.data.path;
      touched ||= latest.data.path;
      component = latest;
      follow(view.root, (moved) => {
        if (moved && moved in component.data.steps) touched = moved;
        if (moved || !restTimer) {
          isResting = false;
          clearTimeout(restTimer);
          restTimer = setTimeout(() => {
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
