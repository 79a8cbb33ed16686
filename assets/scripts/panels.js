/** The pictures and texts of one run: the body of Explore's board, and of its hand-out. */

import { accuracyBars, metricTable } from "./accuracy.js";
import { lineChart } from "./chart.js";
import { html, reading, redraw, title } from "./dom.js";
import { heatmapPair } from "./heatmap.js";

/**
 * @typedef {object} Frame
 * @property {boolean} finished
 * @property {{badge: string, tone: string, text: string, reading: string, objective: number}} status
 * @property {string} meaning
 * @property {string} kinds
 * @property {string} note
 * @property {import("./accuracy.js").Accuracy | null} accuracy Null until the rivals are known.
 * @property {Record<"objective" | "gap" | "terms", import("./chart.js").Chart>} charts
 * @property {Record<"W" | "M", import("./heatmap.js").Heatmap>} heatmaps
 * @property {import("./pictures.js").StripMaps | null} [maps]
 * @property {object} layout
 * @property {("W" | "M")[]} empty
 * @property {number} seconds
 */

const HEIGHT = 132;
const BETWEEN = "The optimum lies between the lines.";
const NARROW = 10; // labels, up to which the heatmaps leave room for a column beside them

/**
 * @param {string} name
 * @param {(Node | string)[]} children
 */
const panel = (name, ...children) => html("div", { class: name }, ...children);

/**
 * A part of the board that is one click away.
 * @param {string} name
 * @param {string} summary
 * @param {Node[]} children
 */
export const fold = (name, summary, ...children) =>
  html("details", { class: `fold ${name}` }, html("summary", {}, summary), ...children);

/**
 * The pictures and texts that a frame fills. More panels go before `finer`, or into it.
 * @param {import("./heatmap.js").Palette} palette
 * @param {string} [order] A sentence on the order of the heatmaps' rows.
 */
export function panels(palette, order) {
  const [meaning, status, notice] = [
    html("p", { class: "meaning" }),
    html("p", { class: "status" }),
    html("p", { role: "alert" }),
  ];
  const [kinds, note] = [html("p", { class: "kinds" }), reading()];
  const [bars, table, rows, stopping] = [panel("bars"), panel("table"), reading(), reading()];
  const charts = { objective: lineChart(HEIGHT - 20), gap: lineChart(HEIGHT + 20), terms: lineChart(HEIGHT + 20) };
  const heatmaps = heatmapPair(palette, order);
  const finer = fold(
    "finer",
    "Finer plots: a slider's path, the solver, and all metrics",
    panel(
      "lower",
      panel("gap", title("Distance from the optimum"), charts.gap.root, stopping),
      panel("terms", title("The five terms"), charts.terms.root, reading("They add up to the objective.")),
      panel("metrics", table, reading("↑ higher is better, ↓ lower is. Ridge is tuned on the rows before noise.")),
    ),
  );
  const main = panel(
    "main",
    panel(
      "upper",
      panel("accuracy", bars, rows),
      panel("objective", title("Convergence"), charts.objective.root, reading(BETWEEN), status),
    ),
    heatmaps.root,
  );
  const remarks = panel("remarks", kinds);
  const root = html(
    "div",
    { class: "live board", "data-state": "solving" },
    panel("verdict", meaning, remarks),
    note,
    notice,
    main,
    finer,
  );
  meaning.textContent = "Solving…";
  /** @type {Frame | undefined} */
  let latest;

  /**
   * @param {Frame} frame
   * @param {boolean} isFirst Whether this view has had no frame before.
   * @returns {boolean} Whether its weights are drawn.
   */
  function draw(frame, isFirst) {
    redraw(meaning, frame.meaning || "Solving: this is the best answer so far.");
    redraw(status, html("b", { class: frame.status.tone }, frame.status.badge), ` ${frame.status.text}`);
    redraw(kinds, frame.kinds);
    redraw(note, frame.note);
    charts.objective.draw(frame.charts.objective);
    latest = frame;
    drawFiner();
    // A solve starts from the model that has no weights, which would flash between two frames.
    const isBlank = !frame.finished && frame.empty.length === 2 && !isFirst;
    heatmaps.root.classList.toggle("stale", isBlank);
    bars.classList.toggle("stale", isBlank || !frame.accuracy);
    if (isBlank) return false;
    main.classList.toggle("narrow", frame.heatmaps.W.labels.length <= NARROW);
    heatmaps.draw(frame.heatmaps);
    if (!frame.accuracy) return true;
    redraw(bars, ...accuracyBars(frame.accuracy));
    redraw(rows, `1 is a perfect ranking; ${frame.accuracy.rows}.`);
    return true;
  }

  /** Only while they are open, so that they cost a drag nothing. */
  function drawFiner() {
    if (!latest || !finer.open) return;
    redraw(stopping, latest.status.reading);
    charts.gap.draw(latest.charts.gap);
    charts.terms.draw(latest.charts.terms);
    if (latest.accuracy) redraw(table, metricTable(latest.accuracy));
  }
  finer.addEventListener("toggle", drawFiner);
  return { root, remarks, notice, heatmaps, finer, draw };
}
