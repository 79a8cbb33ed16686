/** A lesson in the app: it follows its sliders with frames from the server. */

import { requester } from "./connection.js";
import { mounted } from "./dom.js";
import { follow, isHeld, positions, send } from "./positions.js";
import drawSliders from "./sliders.js";
import { worksheet } from "./worksheet.js";

/**
 * @typedef {object} Data
 * @property {string} name
 * @property {string} handle
 * @property {import("./sliders.js").Slider[]} sliders
 * @property {import("./worksheet.js").Words} words
 * @property {import("./heatmap.js").Palette} palette
 */
/** @typedef {import("./dom.js").Component<Data>} Component */

export default mounted((/** @type {Component} */ component) => {
  const { name, words, palette } = component.data;
  // In the tab's storage, progress outlives a reload, and stays out of a link that a teacher shares.
  const place = `trisjfsc.lesson.1.${name}`;
  const view = worksheet(words, palette, JSON.parse(sessionStorage.getItem(place) ?? "{}"), (progress) =>
    sessionStorage.setItem(place, JSON.stringify(progress)),
  );
  /** @type {import("./worksheet.js").Frame | undefined} */
  let shown;
  const notify = (/** @type {string} */ message) => (view.notice.textContent = message);
  const frames = requester("frame", query, notify, () => send(component));

  /** @returns {import("./connection.js").Query<import("./worksheet.js").Frame> | null} */
  function query() {
    if (!view.root.isConnected) return null;
    const values = Object.fromEntries(component.data.sliders.map(({ key }) => [key, positions[key]]));
    /** @param {import("./worksheet.js").Frame} frame */
    function take(frame) {
      view.draw((shown = frame));
      refresh();
    }
    return { handle: component.data.handle, question: { values }, take };
  }

  function refresh() {
    view.root.dataset.state = frames.settled ? "settled" : "solving";
    if (shown) view.showVerdict(shown.verdict, frames.settled && !isHeld());
    frames.wake();
  }

  return {
    root: view.root,
    /** @param {Component} latest */
    update(latest) {
      component = latest;
      follow(view.root, refresh);
      drawSliders({ ...latest, parentElement: view.sliders });
    },
  };
});
