/** The state of each label. A click on one narrows the queue to it. */

import { html, reading } from "../dom.js";
import { counted, number } from "../numbers.js";
import { button } from "./pieces.js";

const MEASURED = "Likely numbers of wrong tags that are left, with 90% intervals. ";
const READING = "Click a label to review only that.";

/**
 * @param {number[]} estimate
 * @param {number} most The right end of the scale that all labels share.
 * @param {string} kind
 */
function estimateCell([middle, low, high], most, kind) {
  const [left, width] = [low, high - low].map((count) => `${(100 * count) / most}%`);
  const bar = html("div", { class: `interval ${kind}` }, html("i", { style: `margin-left: ${left}; width: ${width}` }));
  return html("td", {}, html("b", {}, number(middle)), html("small", {}, ` (${number(low)}–${number(high)})`), bar);
}

/**
 * The labels keep their order, the commonest first, so that none moves under the pointer.
 * @param {string[]} names
 * @param {import("./pieces.js").Actions} actions
 */
export function labelTable(names, { ask }) {
  const [head, body, caption] = [html("thead"), html("tbody"), reading("")];
  return {
    elements: [html("div", { class: "scrolls" }, html("table", {}, head, body)), caption],
    /** @param {import("./pieces.js").View} view */
    show({ labels, filter }) {
      const isMeasured = labels.some(({ missing }) => missing);
      const most = Math.max(1, ...labels.flatMap((label) => [label.missing?.[2] ?? 0, label.extra?.[2] ?? 0]));
      const places = [...labels.keys()].sort((a, b) => labels[b].tags - labels[a].tags);
      const rows = places.map((place) => {
        const [{ tags, changed, canTell, missing, extra }, pressed] = [labels[place], place === filter.label];
        const choose = () => ask({ task: "filter", label: pressed ? null : place });
        const title = button(`label-${place}`, names[place], choose, { kind: "link", pressed });
        title.title = `${names[place]}: ${counted(tags, "tag")}`;
        const cells = !canTell
          ? [html("td", { colspan: 2, class: "reading", title: "Too few tags, or too hard to predict" }, "cannot tell")]
          : missing && extra
            ? [estimateCell(missing, most, "adds"), estimateCell(extra, most, "removes")]
            : [html("td", { colspan: 2 }, number(tags))];
        const ends = [html("th", { scope: "row" }, title), html("td", {}, number(changed))];
        return html("tr", { class: pressed ? "current" : "" }, ends[0], ...cells, ends[1]);
      });
      const titles = ["Label", ...(isMeasured ? ["Missing", "Extra"] : ["Tags"]), "Fixed"];
      const columns = titles.map((name) => html("th", { scope: "col", colspan: name === "Tags" ? 2 : 1 }, name));
      head.replaceChildren(html("tr", {}, ...columns));
      body.replaceChildren(...rows);
      caption.textContent = (isMeasured ? MEASURED : "") + READING;
    },
  };
}
