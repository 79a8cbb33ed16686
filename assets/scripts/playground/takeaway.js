/** Taking the points on the screen elsewhere: to Explore, or into a file. The buttons stand beside the page's title. */

import { openPage } from "../address.js";
import { requester } from "../connection.js";
import { button, html } from "../dom.js";
import { writeKey } from "./key.js";

/** @typedef {import("./sketch.js").Sketch} Sketch */
/**
 * @typedef {object} Page
 * @property {() => Sketch} sketch
 * @property {() => string} obstacle Why nothing can be learned from the sketch, if that is known.
 * @property {() => Promise<void>} keep Writes the sketch into the present entry of the history.
 * @property {() => string} handle Empty while the page is away.
 * @property {(message: string) => void} say
 * @property {() => void} rerun
 */

const IN_EXPLORE = "Explore learns from two thirds of these points, and scales them anew, so its numbers differ.";
const root = html("div", { class: "live takeaway" });

/**
 * @param {import("./sketch.js").Setup} setup
 * @param {Page} page
 */
export function takeaway(setup, page) {
  /** The sketch whose file has not yet come. @type {Sketch | null} */
  let wanted = null;
  let presses = 0;
  const asking = requester("frame", query, page.say, page.rerun);

  /** @returns {import("../connection.js").Query<{finished: boolean, text: string}> | null} */
  function query() {
    const handle = page.handle();
    return handle && wanted ? { handle, id: String(presses), question: { task: "table", sketch: wanted }, take } : null;
  }

  /** @param {{text: string}} answer */
  function take({ text }) {
    wanted = null;
    const href = URL.createObjectURL(new Blob([text], { type: "text/csv" }));
    html("a", { href, download: "playground.csv" }).click();
  }

  function download() {
    [wanted, presses] = [page.sketch(), presses + 1];
    asking.wake();
  }

  async function explore() {
    const sketch = page.sketch();
    const tooFew =
      sketch.points.length < setup.explore.least && `Explore needs at least ${setup.explore.least} points.`;
    if (tooFew || page.obstacle()) return page.say(tooFew || page.obstacle());
    const settings = Object.entries(setup.explore.keys).map(([key, name]) => [key, Reflect.get(sketch, name)]);
    const [points] = await Promise.all([writeKey(sketch), page.keep()]);
    openPage("explore", { ...setup.explore.values, ...Object.fromEntries(settings), points });
  }

  root.replaceChildren(
    button("Download the points", download),
    button("Open in Explore", explore, { title: IN_EXPLORE }),
  );
}

/** @param {import("../dom.js").Component<unknown>} component */
export default function ({ parentElement }) {
  if (root.parentElement !== parentElement) parentElement.append(root);
}
