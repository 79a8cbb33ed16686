/** Spoiling a share of the labels at random. The server draws the noise, as it does for the other pages. */

import { requester } from "../connection.js";
import { button, html } from "../dom.js";
import { titledMenu } from "./controls.js";

/** @typedef {import("./sketch.js").Sketch} Sketch */
/** @typedef {import("./results.js").Frame} Frame */
/** @typedef {{finished: boolean, points: import("./sketch.js").Point[], frame: Frame, sentence: string}} Spoiled */
/**
 * @typedef {object} Page
 * @property {() => Sketch} sketch
 * @property {() => string} handle Empty while the page is away.
 * @property {() => boolean} isIdle
 * @property {(sketch: Sketch, frame: Frame) => void} step
 * @property {(message: string) => void} say
 * @property {() => void} rerun
 */

/**
 * @param {import("./sketch.js").Setup} setup
 * @param {Page} page
 */
export function spoiler(setup, page) {
  /** The presses that have no answer yet. @type {{kind: string, share: number, seed: number}[]} */
  const waiting = [];
  let presses = 0;
  /** The last answer, which may have come before its press. @type {{question: string, answer: Spoiled} | undefined} */
  let known;
  const asking = requester("frame", query, page.say, page.rerun);

  const explain = () => (kind.title = setup.noises[kind.value].summary);
  const [kind, share] = [
    titledMenu("Kind of noise", setup.noises, explain),
    titledMenu("Share of the points", setup.shares),
  ];
  share.selectedIndex = 1;
  explain();
  const nextPress = () => ({ kind: kind.value, share: Number(share.value), seed: presses });
  const question = () => ({ task: "spoil", sketch: page.sketch(), ...(waiting[0] ?? nextPress()) });
  const spoil = button("Spoil at random", () => {
    waiting.push(nextPress());
    presses++;
    page.say("");
    apply();
  });
  for (const name of ["pointerenter", "focus"]) spoil.addEventListener(name, asking.wake);

  /** If the student has drawn on since the answer, it is asked again. */
  function apply() {
    if (!waiting.length || known?.question !== JSON.stringify(question())) return;
    const { points, frame, sentence } = known.answer;
    waiting.shift();
    page.step({ ...page.sketch(), points }, frame);
    page.say(sentence);
  }

  /** @returns {import("../connection.js").Query<Spoiled> | null} */
  function query() {
    const [handle, asked] = [page.handle(), question()];
    /** @param {Spoiled} answer */
    function take(answer) {
      known = { question: JSON.stringify(asked), answer };
      apply();
    }
    const isAimedAt = spoil.matches(":hover, :focus-visible") && page.isIdle();
    return handle && (waiting.length || isAimedAt) ? { handle, question: asked, take } : null;
  }

  return {
    root: html("div", { class: "choice", role: "group", "aria-label": "Noise" }, kind, share, spoil),
    ask: asking.wake,
    get isSettled() {
      return !waiting.length || asking.settled; // or refused
    },
  };
}
