/** Explore's live board: it follows the sliders with frames from real solves. */

import { requester } from "./connection.js";
import { button, html, menu, mounted, redraw } from "./dom.js";
import { argmin, clamp } from "./numbers.js";
import { fold, panels } from "./panels.js";
import { accept, follow, isHeld, move, positions, release, send } from "./positions.js";
import { liveStrip } from "./strip.js";
import { mapChart, noiseCharts, pathCharts, sweep } from "./sweep.js";

/** @typedef {import("./panels.js").Frame} Frame */
/** @typedef {{finished: boolean, message: string, moves: Record<string, number>, button: string}} Advice */
/** @typedef {{finished: boolean, cells: [number, number][], reading: string}} Evidence */
/**
 * @typedef {object} Data
 * @property {string} handle
 * @property {string} path The key of the slider last touched.
 * @property {Record<string, {title: string, options: number[]}>} steps
 * @property {string[]} parameters The keys of the sliders that can be mapped.
 * @property {import("./heatmap.js").Palette} palette
 * @property {string[] | null} labels Their names, if the data has pictures.
 */
/** @typedef {import("./dom.js").Component<Data>} Component */

const QUICK = 0.6; // seconds a solve, above which the sweeps and the decoy test wait for a request
const REST = 200; // milliseconds that the sliders must rest before the sweeps and the advice are asked for

export default mounted((/** @type {Component} */ component) => {
  /** @type {{handle: string, values: string, frame: Frame} | undefined} */
  let shown;
  /** The decoy test whose dots are in the heatmaps. @type {{id: string, finished: boolean} | undefined} */
  let decoyTest = { id: "", finished: false };
  let touched = ""; // the key of the slider whose path is drawn
  let advised = ""; // the position that the advice is for
  let round = 0; // part of a query's id, so that an answer that was taken off the page is asked for again
  let [restTimer, isResting] = [0, false];
  const { steps, parameters } = component.data;
  const view = panels(component.data.palette);
  const sweeps = {
    noise: sweep(
      "path",
      noiseCharts((x) => moveTo({ share: stepAt("share", x) })),
      refresh,
    ),
    path: sweep(
      "path",
      pathCharts((x) => moveTo({ [touched]: stepAt(touched, x) })),
      refresh,
    ),
    map: sweep("map", mapChart(pickTile), refresh),
  };
  const mapChoice = menu(
    "The map's parameter",
    parameters.map((key) => [key, steps[key].title]),
    (key) => moveTo({ map_of: key }),
  );
  const folds = {
    map: fold("mapped", "Map of a parameter against noise", mapChoice, sweeps.map.root),
    finer: view.finer,
  };
  view.finer.before(sweeps.noise.root, folds.map);
  view.finer.firstChild?.after(sweeps.path.root);
  for (const [key, part] of Object.entries(folds)) {
    part.firstChild?.addEventListener("click", (event) => {
      event.preventDefault(); // the address says what is open
      moveTo({ [key]: String(!part.open) });
    });
  }
  const advice = html("div", { class: "advice", role: "status" });
  const notify = (/** @type {string} */ message) => redraw(view.notice, message);
  const frames = requester("frame", frameQuery, notify, () => send(component));
  const extras = requester("extra", extraQuery, notify, () => send(component));
  const decoys = requester("queued", evidenceQuery, notify, () => send(component));
  /** @type {ReturnType<typeof liveStrip> | undefined} */
  let strip;
  const pictureQuery = () =>
    (shown && view.root.isConnected && strip?.query(component.data.handle, ownPositions())) || null;
  const pictures = requester("queued", pictureQuery, notify, () => send(component));
  const isIdle = () => view.root.isConnected && isResting && frames.settled;

  /** @returns {import("./connection.js").Query<Frame> | null} */
  function frameQuery() {
    if (!view.root.isConnected) return null;
    const [{ handle }, values] = [component.data, ownPositions()];
    // During a drag, the rows keep their order and the colours their scale.
    const layout = isHeld() && shown?.handle === handle ? shown.frame.layout : null;
    const maps = strip?.frame();
    /** @param {Frame} frame */
    function take(frame) {
      const isDrawn = view.draw(frame, shown?.handle !== handle);
      if (isDrawn) maps?.draw(frame.maps);
      shown = { handle, values: JSON.stringify(values), frame };
      Object.assign(view.root.dataset, { values: shown.values, objective: frame.status.objective });
      if (advised !== handle + shown.values) forgetAdvice();
      refresh();
    }
    return { handle, question: { task: "frame", values, layout, look: maps?.look }, take };
  }

  /** @returns {import("./connection.js").Query<any> | null} */
  function extraQuery() {
    if (!shown || !isIdle()) return null;
    const isQuick = shown.frame.seconds < QUICK;
    const queries = [
      adviceQuery(component.data.handle + shown.values, shown.frame.empty.length > 0),
      sweeps.noise.query(isQuick),
      folds.finer.open ? sweeps.path.query(isQuick) : null,
      folds.map.open ? sweeps.map.query(isQuick) : null,
    ];
    return queries.find(Boolean) ?? null;
  }

  /** The decoy test depends on the rows and their noise alone. */
  const trialId = () => JSON.stringify([component.data.handle, positions.share, positions.size]);

  /** @returns {import("./connection.js").Query<Evidence> | null} */
  function evidenceQuery() {
    const id = trialId();
    if (!shown || !isIdle() || isHeld() || decoyTest?.finished) return null;
    if (!decoyTest && shown.frame.seconds >= QUICK && !sweeps.noise.isRequested(component.data.handle)) return null;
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
   * @param {boolean} isEmpty Whether a heatmap is. Otherwise only noise gives cause for advice.
   * @returns {import("./connection.js").Query<Advice> | null}
   */
  function adviceQuery(id, isEmpty) {
    if (!(isEmpty || positions.share) || advised === id) return null;
    const { handle } = component.data;
    /** @param {Advice} answer */
    function take(answer) {
      if (id !== `${shown?.handle}${shown?.values}`) return;
      advice.replaceChildren(html("p", {}, answer.finished ? answer.message : "Looking for the cause…"));
      if (answer.button)
        advice.append(button(answer.button, () => moveTo(answer.moves), { title: "Checked by a solve" }));
      if (answer.finished ? answer.message : isEmpty) view.remarks.append(advice);
      if (answer.finished) advised = id;
    }
    return { handle, id: `${id}${round}`, question: { task: "advice", values: ownPositions() }, take };
  }

  function forgetAdvice() {
    [advised, round] = ["", round + 1];
    advice.remove();
  }

  function ownPositions() {
    return Object.fromEntries(Object.keys(steps).map((key) => [key, positions[key]]));
  }

  /**
   * @param {string} key
   * @param {number} place Among the slider's steps. It need not be whole.
   */
  function stepAt(key, place) {
    return steps[key].options[clamp(Math.round(place), 0, steps[key].options.length - 1)];
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  function pickTile(x, y) {
    const tiles = sweeps.map.charts()?.map.tiles?.each ?? [];
    const [tile, key] = [tiles[argmin(tiles.map((each) => Math.hypot(each.x - x, each.y - y)))], mapChoice.value];
    if (tile) moveTo({ [key]: stepAt(key, tile.y), share: stepAt("share", tile.x) });
  }

  /** @param {Record<string, number | string>} moves The board's own controls travel as sliders do, but hold texts. */
  function moveTo(moves) {
    for (const [key, value] of Object.entries(moves)) move(key, /** @type {number} */ (value));
    release(component);
  }

  /** Other data has other labels, or no pictures. @param {Data} data */
  function renewStrip({ labels, palette }) {
    strip?.root.remove();
    view.heatmaps.illustrate(() => undefined, "");
    strip = labels ? liveStrip(labels, palette, view.heatmaps, (look) => moveTo({ look }), refresh) : undefined;
    if (strip) view.notice.after(strip.root);
  }

  function refresh() {
    strip?.follow(component.data.handle);
    view.root.dataset.state = frames.settled ? "settled" : "solving";
    for (const [key, part] of Object.entries(folds)) part.open = String(positions[key]) === "true";
    mapChoice.value = String(positions.map_of);
    const at = { handle: component.data.handle, values: ownPositions(), steps };
    sweeps.noise.follow(at, "share", "Does the selection survive noise?");
    if (folds.finer.open) sweeps.path.follow(at, touched, `Along “${steps[touched].title}”`);
    if (folds.map.open) sweeps.map.follow(at, mapChoice.value, `“${steps[mapChoice.value].title}” against noise`);
    if (decoyTest && decoyTest.id !== trialId()) {
      decoyTest = undefined;
      view.heatmaps.mark([], "The Features page tests it against chance.");
    }
    frames.wake();
    extras.wake();
    decoys.wake();
    pictures.wake();
  }

  return {
    root: view.root,
    /** @param {Component} latest */
    update(latest) {
      const isOther = latest.data.path !== component.data.path || latest.data.entry !== component.data.entry;
      if (isOther && !isHeld()) touched = latest.data.path;
      touched ||= latest.data.path;
      if (!strip !== !latest.data.labels || String(latest.data.labels) !== String(component.data.labels))
        renewStrip(latest.data);
      component = latest;
      follow(view.root, (moved) => {
        if (moved && moved in steps) touched = moved;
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
