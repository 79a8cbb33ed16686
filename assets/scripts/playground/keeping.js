/** Where a sketch lasts: in the address of its own entry of the history, and, once changed, in the browser's store. */

import { amend, entry, go, onArrival } from "../address.js";
import { list, ready, remove, write } from "../kept/store.js";
import { writeKey } from "./key.js";

/** @typedef {import("./results.js").State} State */

/**
 * @param {import("./sketch.js").Setup} setup
 * @param {() => void} arrived Called when the address may name another sketch.
 */
export function keeper(setup, arrived) {
  let owned = -1; // the entry of the history whose sketch is on the board
  /** What was last written. @type {{state?: State, key: string}} */
  let last = { key: "" };
  /** States that were drawn one from the other have the same ancestor. @type {WeakMap<State, State>} */
  const ancestors = new WeakMap();
  let writing = Promise.resolve();

  onArrival(() => {
    const query = new URLSearchParams(location.search);
    const isSame = query.get("sketch") === last.key && (query.get("scene") ?? "") === last.state?.scene;
    if (isSame && location.pathname.endsWith("/playground")) owned = entry();
    arrived();
  });

  /** Whether there is more in it than a scene gives. @param {State} state */
  function isWork({ scene, sketch }) {
    return sketch.points.length > 0 && JSON.stringify(sketch) !== JSON.stringify(setup.scenes[scene]?.sketch);
  }

  /**
   * A drawing is kept under its own key, and replaces only the one that it was made from. So no tab overwrites
   * another's, and what was on the board before Clear or another scene stays.
   * @param {State} state
   * @param {boolean} isDrawn By the visitor, and not given by the address.
   */
  async function record(state, isDrawn) {
    const [key, { scene, sketch }] = [await writeKey(state.sketch), state];
    if (owned === entry()) amend({ scene: scene || null, sketch: key });
    const before = last.state && ancestors.get(last.state);
    if (!ancestors.has(state)) ancestors.set(state, isDrawn && before ? before : state);
    if (isDrawn && isWork(state) && key !== last.key) {
      const from = scene ? `, from “${setup.scenes[scene].title}”` : "";
      write("drawing", key, `${sketch.points.length} points${from}`, { scene });
      if (last.state?.scene === scene && ancestors.get(state) === before) remove({ kind: "drawing", name: last.key });
    }
    last = { state, key };
  }

  return {
    /** Whether the board shows the sketch of the present entry. */
    get isHome() {
      return owned === entry();
    },
    /** @param {State} state */
    isWritten: (state) => last.state === state,
    /** The board now shows this, as the present entry asks. @param {State} state */
    settle(state) {
      owned = entry();
      writing = writing.then(() => record(state, false));
      return writing;
    },
    /** @param {State} state */
    keep(state) {
      writing = writing.then(() => record(state, last.state !== state));
      return writing;
    },
  };
}

/**
 * Put the latest kept drawing into the address, which names none.
 * @returns {Promise<boolean>} Whether there is one.
 */
export async function reopenLatest() {
  const asked = entry();
  await ready;
  const [latest] = list("drawing");
  if (!latest || asked !== entry()) return false;
  const query = new URLSearchParams(location.search);
  query.set("scene", String(latest.entries.scene ?? ""));
  query.set("sketch", latest.name);
  go("playground", query, "replaceState");
  return true;
}
