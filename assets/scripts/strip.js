/** The pictures on Explore's board: the strip, whose maps come with each frame, and the heatmaps' patches. */

import { menu } from "./dom.js";
import { limitOf, patchImages, strip } from "./pictures.js";
import { isHeld, positions } from "./positions.js";

/** @typedef {{finished: boolean, pictures?: import("./pictures.js").Shown[], mapped?: boolean, text: string}} Pictures */
/** @typedef {{finished: boolean, urls?: string[], places: Parameters<typeof patchImages>[1], text: string}} Patches */

/**
 * @param {string[]} labels
 * @param {import("./heatmap.js").Palette} palette
 * @param {ReturnType<typeof import("./heatmap.js").heatmapPair>} heatmaps
 * @param {(label: string) => void} choose
 * @param {() => void} refresh
 */
export function liveStrip(labels, palette, heatmaps, choose, refresh) {
  const options = labels.map((name) => /** @type {[string, string]} */ ([name, name]));
  const choice = menu("The label on the pictures", options, choose);
  const view = strip(palette, choice);
  let [wanted, round, text] = ["", 0, ""]; // the handle and the label, and how often they have changed
  let limit = 0;
  let [isShown, isMapped, patched] = [false, false, ""];

  /** @param {string} handle */
  function follow(handle) {
    choice.value = String(positions.look);
    if (wanted === handle + choice.value) return;
    [wanted, round, isShown, isMapped] = [handle + choice.value, round + 1, false, false];
    view.root.classList.add("stale");
    if (patched !== handle) heatmaps.illustrate(() => undefined, "");
    if (patched !== handle) patched = "";
  }

  /**
   * @param {string} handle
   * @param {object} values
   * @returns {import("./connection.js").Query<any> | null}
   */
  function query(handle, values) {
    const [asked, look] = [round, choice.value];
    /** @param {Pictures} answer */
    function takePictures(answer) {
      if (asked !== round) return;
      [isShown, isMapped, text] = [answer.finished, Boolean(answer.mapped), answer.text];
      view.show(answer.pictures ?? [], look);
      view.draw(undefined, text, limit);
      view.root.classList.remove("stale");
      refresh();
    }
    /** @param {Patches} answer */
    async function takePatches({ finished, urls, places, text }) {
      if (finished) patched = handle;
      const images = urls && (await patchImages(urls, places));
      if (images && patched === handle) heatmaps.illustrate(images, text);
    }
    if (!isShown) return { handle, id: `${round}`, question: { task: "pictures", values, look }, take: takePictures };
    return patched
      ? null
      : { handle, id: `${round} patches`, question: { task: "patches", values }, take: takePatches };
  }

  return {
    root: view.root,
    follow,
    query,
    /** What a frame's request says of the maps, and what draws them. */
    frame() {
      const [asked, look] = [round, isMapped ? choice.value : null];
      /** @param {import("./pictures.js").StripMaps | null | undefined} maps */
      function draw(maps) {
        if (!maps || asked !== round) return;
        // During a drag, the colours keep their scale.
        if (!(isHeld() && limit)) limit = limitOf([...maps.W, ...maps.M]);
        view.draw(maps, text, limit);
      }
      return { look, draw };
    },
  };
}
