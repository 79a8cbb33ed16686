/** A lesson in the app: it follows its sliders with frames from the server. */

import { requester } from "./connection.js";
import { mounted } from "./dom.js";
import { follow, isHeld, positions, send } from "./positions.js";
import drawSliders from "./sliders.js";
import { worksheet } from "./worksheet.js";

/**
 * @typedef {object} Data
 * @property {string} handle
 * @property {import("./sliders.js").Slider[]} sliders
 * @property {import("./worksheet.js").Words} words
 * @property {string[]} images
 * @property {import("./heatmap.js").Palette} palette
 */
/** @typedef {import("./dom.js").Component<Data>} Component */

export default mounted((/** @type {Component} */ component) => {
  const view = worksheet(component.data.words, component.data.palette, component.data.images);
  /** The last frame, and the position that it is of. @type {{frame: import("./worksheet.js").Frame, of: string} | undefined} */
  let shown;
  const position = () => Object.fromEntries(component.data.sliders.map(({ key }) => [key, positions[key]]));
  const notify = (/** @type {string} */ message) => (view.notice.textContent = message);
  const frames = requester("frame", query, notify, () => send(component));

  /** @returns {import("./connection.js").Query<import("./worksheet.js").Frame> | null} */
  function query() {
    if (!view.root.isConnected) return null;
    const values = position();
    /** @param {import("./worksheet.js").Frame} frame */
    function take(frame) {
      shown = { frame, of: JSON.stringify(values) };
      view.draw(frame);
      refresh();
    }
    return { handle: component.data.handle, question: { values }, take };
  }

  function refresh() {
    view.root.dataset.state = frames.settled ? "settled" : "solving";
    const isCurrent = shown?.of === JSON.stringify(position());
    view.root.classList.toggle("outdated", !isCurrent);
    if (shown) view.showVerdict(shown.frame.verdict, isCurrent && !isHeld());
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
