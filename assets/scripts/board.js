/** Explore's live board: it follows the sliders with frames from real solves. */

import { accuracyBars, metricTable } from "./accuracy.js";
import { lineChart } from "./chart.js";
import { asker } from "./connection.js";
import { html, mounted } from "./dom.js";
import { heatmapPair } from "./heatmap.js";
import { sliderPath } from "./path.js";
import { accept, follow, isHeld, move, positions, release, send } from "./positions.js";

/**
 * @typedef {object} Frame
 * @property {boolean} finished
 * @property {{badge: string, tone: string, text: string, reading: string, objective: number}} status
 * @property {string} meaning
 * @property {string} note
 * @property {import("./accuracy.js").Accuracy} accuracy
 * @property {Record<"objective" | "gap" | "terms", import("./chart.js").Chart>} charts
 * @property {Record<"W" | "M", import("./heatmap.js").Heatmap>} heatmaps
 * @property {object} layout
 * @property {("W" | "M")[]} empty
 * @property {number} seconds
 */
/** @typedef {{finished: boolean, message: string, moves: Record<string, number>, button: string}} Advice */
/** @typedef {{finished: boolean, cells: [number, number][] | null, reading: string}} Evidence */
/**
 * @typedef {object} Data
 * @property {string} handle
 * @property {string} path The key of the slider last touched.
 * @property {Record<string, {title: string, options: number[]}>} steps
 * @property {import("./heatmap.js").Palette} palette
 */
/** @typedef {import("./dom.js").Component<Data>} Component */

const HEIGHT = 132;
const QUICK = 0.6; // seconds a solve, above which the path and the decoy test wait for a request
const REST = 200; // milliseconds that the sliders must rest before the path and the advice are asked for

/**
 * @param {string} name
 * @param {(Node | string)[]} children
 */
const panel = (name, ...children) => html("div", { class: name }, ...children);
const title = (/** @type {string} */ text) => html("p", { class: "title" }, html("b", {}, text));
const reading = (text = "") => html("p", { class: "reading" }, text);

/** The pictures and texts that a frame fills. @param {HTMLElement} path */
function panels(path) {
  const [meaning, status, notice] = [
    html("p", { class: "meaning" }),
    html("p", { class: "status" }),
    html("p", { role: "alert" }),
  ];
  const [bars, table, rows, stopping] = [panel("bars"), panel("table"), reading(), reading()];
  const charts = { objective: lineChart(HEIGHT), gap: lineChart(HEIGHT + 20), terms: lineChart(HEIGHT + 20) };
  const heatmaps = heatmapPair();
  const root = html(
    "div",
    { class: "live board", "data-state": "solving" },
    meaning,
    status,
    notice,
    panel(
      "upper",
      panel("accuracy", bars, rows),
      panel("objective", title("Convergence"), charts.objective.root, reading("The optimum lies between the lines.")),
      path,
    ),
    heatmaps.root,
    panel(
      "lower",
      panel("gap", title("Distance from the optimum"), charts.gap.root, stopping),
      panel("terms", title("The five terms"), charts.terms.root, reading("They add up to the objective.")),
      panel("metrics", table, reading("↑ higher is better, ↓ lower is. Ridge has its default penalty.")),
    ),
  );
  meaning.textContent = "Solving…";

  /**
   * @param {Frame} frame
   * @param {import("./heatmap.js").Palette} palette
   * @param {boolean} isFirst Of this view.
   */
  function draw(frame, palette, isFirst) {
    meaning.textContent = frame.meaning || "Solving: this is the best answer so far.";
    status.replaceChildren(
      html("b", { class: frame.status.tone }, frame.status.badge),
      ` ${frame.status.text} ${frame.note}`,
    );
    stopping.textContent = frame.status.reading;
    for (const name of /** @type {const} */ (["objective", "gap", "terms"])) charts[name].draw(frame.charts[name]);
    // A solve starts from the model that has no weights, which would flash between two frames.
    const isBlank = !frame.finished && frame.empty.length === 2 && !isFirst;
    for (const element of [heatmaps.root, bars]) element.classList.toggle("stale", isBlank);
    if (isBlank) return;
    heatmaps.draw(frame.heatmaps, palette);
    bars.replaceChildren(...accuracyBars(frame.accuracy));
    rows.textContent = `Higher is better; ${frame.accuracy.rows}.`;
    table.replaceChildren(metricTable(frame.accuracy));
  }
  return { root, notice, heatmaps, draw };
}

export default mounted(() => {
  /** @type {Component} */
  let component;
  /** @type {{handle: string, values: string, frame: Frame} | undefined} */
  let shown;
  let [touched, advised, tested, asked, rest, isResting] = ["", "", "none", 0, 0, false];
  const path = sliderPath(HEIGHT, (key, value) => moveTo({ [key]: value }), refresh);
  const view = panels(path.root);
  const advice = html("div", { class: "overlay advice", role: "status" });
  const complain = (/** @type {string} */ message) => (view.notice.textContent = message);
  const frames = asker("frame", frameErrand, complain, () => send(component));
  const extras = asker("extra", extraErrand, complain, () => send(component));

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
    if (!view.root.isConnected || !shown || !isResting || !frames.settled) return null;
    const [{ handle, steps }, isQuick] = [component.data, shown.frame.seconds < QUICK];
    return (
      adviceErrand(handle + shown.values, shown.frame.empty) ??
      path.errand(handle, touched, steps[touched].options, isQuick, ownPositions()) ??
      (isHeld() ? null : evidenceErrand(isQuick))
    );
  }

  /** The decoy test depends on the rows and their noise alone. */
  const trialId = () => JSON.stringify([component.data.handle, positions.share, positions.size]);

  /**
   * @param {boolean} isQuick
   * @returns {import("./connection.js").Errand<Evidence> | null}
   */
  function evidenceErrand(isQuick) {
    const id = trialId();
    if (tested === id) return null;
    if (!isQuick && !path.isRequested(component.data.handle)) return null;
    /** @param {Evidence} answer */
    function take(answer) {
      if (!answer.finished || id !== trialId()) return;
      tested = id;
      view.heatmaps.mark(answer.cells ?? [], answer.reading);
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
    if (tested && tested !== trialId()) view.heatmaps.mark([], "The Features page tests it against chance.");
    if (tested !== trialId()) tested = "";
    frames.wake();
    extras.wake();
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
