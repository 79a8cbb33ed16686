/** What the server makes of the sketch: asking for it, and drawing it. */

import { requester } from "../connection.js";
import { html } from "../dom.js";
import { legend, regionBoard, voteBoard } from "./boards.js";
import { drawingKey } from "./sketch.js";

/** @typedef {import("./sketch.js").Sketch} Sketch */
/** @typedef {{scene: string, sketch: Sketch}} State */
/**
 * @typedef {object} Outcome Its rows are the points of the sketch that was asked about.
 * @property {import("./boards.js").Regions} model
 * @property {import("./boards.js").Regions} rival
 * @property {number[][]} edges
 * @property {number[][]} enhanced
 * @property {string} vote
 * @property {string[]} notes
 */
/** @typedef {{finished: boolean, key: string, obstacle: string, outcome: Outcome | null}} Frame */
/** @typedef {{finished: boolean, suspects: number[], odd: number[], sentence: string}} Audit */

/**
 * @param {import("./sketch.js").Setup} setup
 * @param {string} name
 * @param {Node} heading
 */
function methodPanel(setup, name, heading) {
  const [board, accuracy, features] = [regionBoard(setup, `The regions of ${name}`), html("b"), html("p")];
  const score = html("span", { class: "accuracy" }, accuracy, " right");
  /**
   * @param {Sketch} sketch
   * @param {import("./boards.js").Regions} [regions]
   */
  function draw(sketch, regions) {
    board.draw(sketch, regions);
    score.hidden = !regions;
    accuracy.textContent = regions ? `${(100 * regions.accuracy).toFixed(1)}%` : "";
    features.textContent = regions?.features ?? "";
  }
  return { root: html("section", {}, html("header", {}, heading, score), board.root, features), board, draw };
}

/**
 * @typedef {object} Page
 * @property {() => State} state
 * @property {() => string} handle Empty while the page is away.
 * @property {() => boolean} isResting
 * @property {() => void} answered
 * @property {() => void} rerun
 */

/**
 * @param {import("./sketch.js").Setup} setup
 * @param {Node} rivalMenu
 * @param {Page} page
 */
export function results(setup, rivalMenu, page) {
  /** @type {{key: string, obstacle: string, outcome: Outcome | null}} */
  let frame = { key: "", obstacle: "", outcome: null };
  /** @type {import("./boards.js").Vote} */
  let vote = { edges: [], enhanced: new Map(), flags: new Map() };
  let audited = "";

  const [votes, count, voteLine, auditLine] = [
    voteBoard(setup),
    html("span"),
    html("p"),
    html("p", { class: "audit" }),
  ];
  const [model, rival] = [
    methodPanel(setup, setup.model, html("b", {}, setup.model)),
    methodPanel(setup, "the rival", rivalMenu),
  ];
  const [notes, notice] = [html("p", { class: "notes", role: "status" }), html("p", { role: "alert" })];
  const accuracyMeans = `“Right” is the share of ${setup.clean.length} unseen clean points whose labels are all predicted rightly.`;
  const boards = html(
    "div",
    { class: "boards" },
    html("section", {}, html("header", {}, html("b", {}, "The vote"), count), votes.root, voteLine, auditLine),
    model.root,
    rival.root,
  );
  const key = html(
    "p",
    { class: "key reading" },
    ...legend(setup).map((entry) => html("span", {}, ...entry)),
    accuracyMeans,
  );

  const notify = (/** @type {string} */ message) => (notice.textContent = message);
  const frames = requester("frame", frameQuery, notify, page.rerun);
  const audits = requester("extra", auditQuery, notify, page.rerun);

  /** @returns {import("../connection.js").Query<Frame> | null} */
  function frameQuery() {
    const [handle, state] = [page.handle(), page.state()];
    /** @param {Frame} answer */
    function take(answer) {
      const [numbers, { outcome }] = [state.sketch.points.map((point) => point[3]), answer];
      frame = answer;
      vote = {
        edges: outcome?.edges.map((ends) => ends.map((row) => numbers[row])) ?? [],
        enhanced: new Map(outcome?.enhanced.map((labels, row) => [numbers[row], labels])),
        flags: outcome ? vote.flags : new Map(),
      };
      if (!outcome) audited = auditLine.textContent = "";
      page.answered();
    }
    return handle ? { handle, question: { task: "frame", ...state }, take } : null;
  }

  /** @returns {import("../connection.js").Query<Audit> | null} */
  function auditQuery() {
    const [handle, { sketch }] = [page.handle(), page.state()];
    if (!handle || !frames.settled || !frame.outcome || !page.isResting() || audited === drawingKey(sketch))
      return null;
    /** @param {Audit} answer */
    function take(answer) {
      if (!answer.finished) return;
      [audited, auditLine.textContent] = [drawingKey(sketch), answer.sentence];
      vote.flags = new Map(answer.odd.map((row) => [sketch.points[row][3], "!"]));
      for (const row of answer.suspects) vote.flags.set(sketch.points[row][3], "?");
      page.answered();
    }
    return { handle, id: `${drawingKey(sketch)}${audited}`, question: { task: "audit", sketch }, take };
  }

  function draw() {
    const [{ sketch }, { outcome }] = [page.state(), frame];
    votes.draw(sketch, vote);
    model.draw(sketch, outcome?.model);
    rival.draw(sketch, outcome?.rival);
    count.textContent = `${sketch.points.length} of at most ${setup.mostPoints} points`;
    voteLine.textContent = outcome?.vote ?? "";
    notes.textContent = outcome?.notes.join(" ") ?? "";
  }

  return {
    parts: [notice, boards, notes, key],
    boards: [votes.root, model.board.root, rival.board.root],
    draw,
    ask() {
      frames.wake();
      audits.wake();
    },
    /** A point's enhanced labels, if they are known. @param {number} number */
    enhanced: (number) => vote.enhanced.get(number),
    /** Why nothing can be learned, if that is so. */
    get obstacle() {
      return frame.obstacle;
    },
    /** The sketch's key for the address, once the server has sent it. */
    get key() {
      return frames.settled ? frame.key : "";
    },
    /** How far the boards have caught up with the sketch. */
    get stage() {
      if (!frames.settled) return "fitting";
      return !frame.outcome || audited === drawingKey(page.state().sketch) ? "done" : "auditing";
    },
  };
}
