/** Spoiling a share of the labels at random. The server draws the noise, as it does for the other pages. */

import { requester } from "../connection.js";
import { button, html } from "../dom.js";
import { titledMenu } from "./controls.js";

/** @typedef {import("./sketch.js").Sketch} Sketch */
/** @typedef {{finished: boolean, points: import("./sketch.js").Point[], sentence: string}} Spoiled */
/**
 * @typedef {object} Page
 * @property {() => Sketch} sketch
 * @property {() => string} handle Empty while the page is away.
 * @property {(sketch: Sketch) => void} step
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
  const asking = requester("frame", query, page.say, page.rerun);

  const explain = () => (kind.title = setup.noises[kind.value].summary);
  const [kind, share] = [
    titledMenu("Kind of noise", setup.noises, explain),
    titledMenu("Share of the points", setup.shares),
  ];
  share.selectedIndex = 1;
  explain();
  const spoil = button("Spoil at random", () => {
    waiting.push({ kind: kind.value, share: Number(share.value), seed: presses++ });
    page.say("");
  });

  /** @returns {import("../connection.js").Query<Spoiled> | null} */
  function query() {
    const [handle, sketch] = [page.handle(), page.sketch()];
    /** @param {Spoiled} answer */
    function take({ points, sentence }) {
      // If the student has drawn on meanwhile, it is asked again.
      if (JSON.stringify(sketch) !== JSON.stringify(page.sketch())) return;
      waiting.shift();
      page.step({ ...sketch, points });
      page.say(sentence);
    }
    const question = { task: "spoil", sketch, ...waiting[0] };
    return handle && waiting.length ? { handle, question, take } : null;
  }

  return { root: html("div", { class: "choice", role: "group", "aria-label": "Noise" }, kind, share, spoil), asking };
}
