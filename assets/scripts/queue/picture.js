/** A card's picture with the map of its doubted tag. It is asked for apart from the card, which never waits for it. */

import { requester } from "../connection.js";
import { html } from "../dom.js";
import { pictureWithMap } from "../pictures.js";

/** @typedef {{finished: boolean, urls?: string[], map?: import("../pictures.js").PatchMap, text?: string}} Answer */
/** @typedef {{own: HTMLElement, similar: HTMLElement[]}} CardPictures */

/**
 * @param {import("../heatmap.js").Palette} palette
 * @param {() => void} rerun
 */
export function cardPictures(palette, rerun) {
  const view = pictureWithMap(palette);
  /** @type {{handle: string, question: {rows: number[], label: number | null}, id: string} | undefined} */
  let wanted;
  /** @type {HTMLImageElement[]} */
  let similar = [];
  /** @type {string | undefined} */
  let url;
  let round = 0;

  function query() {
    const asked = wanted;
    /** @param {Answer} answer */
    function take({ urls = [], map, text = "" }) {
      if (asked !== wanted) return;
      url = urls[0];
      view.draw(url, map, text);
      urls.slice(1).forEach((src, place) => Object.assign(similar[place], { src }));
    }
    return asked && view.root.isConnected ? { ...asked, take } : null;
  }
  const requests = requester("queued", query, (message) => message && view.draw(url, undefined, message), rerun);

  /**
   * @param {string} handle
   * @param {import("./pieces.js").Card} card
   * @returns {CardPictures}
   */
  return (handle, card) => {
    const question = { rows: [card, ...card.similar].map(({ row }) => row), label: card.label };
    const isSameRow = wanted?.handle === handle && String(wanted.question.rows) === String(question.rows);
    if (!isSameRow) [url, similar] = [undefined, card.similar.map(() => html("img", { alt: "" }))];
    if (!isSameRow || wanted?.question.label !== card.label) {
      wanted = { handle, question, id: String((round += 1)) };
      view.draw(url, undefined, "");
    }
    queueMicrotask(requests.wake); // once it is in the page
    return { own: view.root, similar };
  };
}
