/** What the server makes of the sketch: asking for it, and drawing it. */

import { requester } from "../connection.js";
import { html, redraw } from "../dom.js";
import { saveMenu } from "../saving.js";
import { legend, regionBoard, voteBoard } from "./boards.js";
import { drawingKey } from "./sketch.js";

/** @typedef {import("./sketch.js").Sketch} Sketch */
/** @typedef {{scene: string, sketch: Sketch}} State The scene that the sketch was made from, or "". */
/**
 * @typedef {object} Outcome Its rows are the points of the sketch that was asked about.
 * @property {import("./boards.js").Regions} model
 * @property {import("./boards.js").Regions} rival
 * @property {number[][]} edges
 * @property {number[][]} enhanced
 * @property {string} vote
 * @property {string[]} notes
 */
/** @typedef {{finished: boolean, obstacle: string, outcome: Outcome | null}} Frame */
/** @typedef {{finished: boolean, suspects: number[], odd: number[], sentence: string}} Audit */

const NO_FLAGS = new Map();
const LATE = 300; // milliseconds after which what another sketch gave fades
const MOST_KNOWN = 50; // frames
const TITLE = "The vote among neighbours, and the regions that two methods learn";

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
    redraw(accuracy, regions ? `${(100 * regions.accuracy).toFixed(1)}%` : "");
    redraw(features, regions?.features ?? "");
  }
  return { root: html("section", {}, html("header", {}, heading, score), board.root, features), board, draw };
}

/**
 * Sets a class once its cause has lasted. A delayed transition would do so too, but has the boards painted twice more.
 * @param {Element} element
 * @param {string} name
 */
function lateClass(element, name) {
  let timer = 0;
  return (/** @type {boolean} */ holds) => {
    if (holds) return void (timer ||= setTimeout(() => element.classList.add(name), LATE));
    clearTimeout(timer);
    timer = 0;
    element.classList.toggle(name, false);
  };
}

/**
 * @typedef {object} Page
 * @property {() => Sketch} sketch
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
  /** Each result has the sketch, or the drawing, that it is of. @type {Frame & {of: string}} */
  let frame = { finished: true, of: "", obstacle: "", outcome: null };
  let audit = { of: "", sentence: "", flags: new Map() };
  /** @type {Omit<import("./boards.js").Vote, "flags">} */
  let vote = { edges: [], enhanced: new Map() };
  /** The latest frames, by their sketches. @type {Map<string, Frame>} */
  const known = new Map();
  /** What a click would make of the sketch. @type {Sketch | null} */
  let expected = null;
  const isCurrent = () => frame.of === JSON.stringify(page.sketch());
  const isAudited = () => audit.of === drawingKey(page.sketch());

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

  const [markUnfitted, markUnaudited] = ["unfitted", "unaudited"].map((name) => lateClass(boards, name));
  const notify = (/** @type {string} */ message) => (notice.textContent = message);
  const frames = requester("frame", frameQuery, notify, page.rerun);
  const audits = requester("extra", auditQuery, notify, page.rerun);

  /**
   * @param {Sketch} sketch
   * @param {Frame} answer
   */
  function remember(sketch, answer) {
    known.set(JSON.stringify(sketch), answer);
    if (known.size > MOST_KNOWN) known.delete([...known.keys()][0]);
  }

  /** Take up this sketch's frame, if it is known. @param {Sketch} sketch */
  function recall(sketch) {
    const of = JSON.stringify(sketch);
    const [answer, numbers] = [known.get(of), sketch.points.map((point) => point[3])];
    if (!answer || frame.of === of) return;
    frame = { ...answer, of };
    vote = {
      edges: answer.outcome?.edges.map((ends) => ends.map((row) => numbers[row])) ?? [],
      enhanced: new Map(answer.outcome?.enhanced.map((labels, row) => [numbers[row], labels])),
    };
  }

  /** @returns {import("../connection.js").Query<Frame> | null} */
  function frameQuery() {
    const [handle, isAhead] = [page.handle(), isCurrent()];
    const sketch = isAhead ? expected : page.sketch();
    if (!handle || !sketch || (isAhead && known.has(JSON.stringify(sketch)))) return null;
    /** @param {Frame} answer */
    const take = (answer) => {
      remember(sketch, answer);
      if (!isAhead) recall(sketch); // a drag has moved on, but this is the nearest yet
      page.answered();
    };
    return { handle, id: frame.of + JSON.stringify(sketch), question: { task: "frame", sketch }, take };
  }

  /** @returns {import("../connection.js").Query<Audit> | null} */
  function auditQuery() {
    const [handle, sketch] = [page.handle(), page.sketch()];
    if (!handle || !isCurrent() || !frame.outcome || !page.isResting() || isAudited()) return null;
    /** @param {Audit} answer */
    function take(answer) {
      if (!answer.finished) return;
      const flags = new Map(answer.odd.map((row) => [sketch.points[row][3], "!"]));
      for (const row of answer.suspects) flags.set(sketch.points[row][3], "?");
      audit = { of: drawingKey(sketch), sentence: answer.sentence, flags };
      page.answered();
    }
    return { handle, id: drawingKey(sketch) + audit.of, question: { task: "audit", sketch }, take };
  }

  function draw() {
    const [sketch, { outcome }] = [page.sketch(), frame];
    votes.draw(sketch, { ...vote, flags: outcome ? audit.flags : NO_FLAGS });
    redraw(auditLine, outcome ? audit.sentence : "");
    markUnfitted(!isCurrent());
    markUnaudited(!isAudited());
    model.draw(sketch, outcome?.model);
    rival.draw(sketch, outcome?.rival);
    redraw(count, `${sketch.points.length} of at most ${setup.mostPoints} points`);
    redraw(voteLine, outcome?.vote ?? "");
    redraw(notes, ...(outcome?.notes.length ? [outcome.notes.join(" ")] : []));
  }

  return {
    parts: [notice, html("div", { "data-title": TITLE }, boards, notes, key, saveMenu())],
    boards: [votes.root, model.board.root, rival.board.root],
    draw,
    remember,
    /** Fit this while the hand is still aiming, so that the click finds its frame here. @param {Sketch} sketch */
    expect(sketch) {
      expected = sketch;
      frames.wake();
    },
    ask() {
      recall(page.sketch());
      frames.wake();
      audits.wake();
    },
    /** A point's enhanced labels, if they are known. @param {number} number */
    enhanced: (number) => (isCurrent() ? vote.enhanced.get(number) : undefined),
    /** Why nothing can be learned, if that is so. */
    get obstacle() {
      return isCurrent() ? frame.obstacle : "";
    },
    /** How far the boards have caught up with the sketch. */
    get stage() {
      if (!isCurrent() && !frames.settled) return "fitting";
      return !frame.outcome || isAudited() ? "done" : "auditing";
    },
  };
}
