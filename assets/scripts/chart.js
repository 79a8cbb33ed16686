/** A chart of lines and dots that is redrawn within a few milliseconds. Plotly takes ten times as long. */

import { html, onWidth, pointerIn, redraw, svg } from "./dom.js";
import { argmin, brief, clamp } from "./numbers.js";
import { saveMenu } from "./saving.js";
import { shapes } from "./shapes.js";

/**
 * @typedef {object} Axis
 * @property {string} title
 * @property {[number, number]} [range]
 * @property {[number, string][]} [ticks]
 * @property {boolean} [whole] Whether ticks are whole numbers.
 * @property {boolean} [log] A logarithmic axis of shares, whose ticks are percentages.
 */
/** @typedef {{name: string, x: number[], y: (number | null)[], colour: string, dash: string, faint?: boolean}} Line */
/** @typedef {import("./shapes.js").Dots} Dots */
/** @typedef {{x: number[], y: number[], edges: [number, number][]}} Graph Its edges join places in `x` and `y`. */
/** @typedef {{x: number, y: number, colour: string, opacity: number, text: string}} Tile Around its centre. */
/**
 * @typedef {object} Chart
 * @property {Axis} x
 * @property {Axis} y
 * @property {Line[]} lines
 * @property {Dots[]} [dots]
 * @property {Graph} [graph]
 * @property {[number, number][]} [shades]
 * @property {{name: string, width: number, height: number, each: Tile[]}} [tiles]
 */

const TICK = new Intl.NumberFormat("en", { maximumSignificantDigits: 6 });
const MARGIN = { left: 50, right: 14, top: 6, bottom: 32 };
/** @type {Record<string, string>} */
const DASHES = { dash: "6 3", dot: "2 3" };
let chartCount = 0; // gives each clip path an id of its own

/**
 * An axis's range, widened to hold the values, and a few round ticks within it.
 * @param {Axis} axis
 * @param {number[]} values
 * @param {number} length In pixels.
 * @returns {{low: number, high: number, ticks: [number, string][]}}
 */
export function extent(axis, values, length) {
  let [low, high] = axis.range ?? (values.length ? [Math.min(...values), Math.max(...values)] : [0, 1]);
  if (!axis.range) {
    const room = Math.max(0.06 * (high - low), 0.005 * Math.abs(high)) || 0.5;
    [low, high] = [low - room, high + room];
  }
  const rough = (high - low) / Math.max(4, length / 70);
  const decade = 10 ** Math.floor(Math.log10(rough));
  const round = decade * ([1, 2, 5].find((factor) => factor * decade >= rough) ?? 10);
  const step = axis.whole || axis.log ? Math.max(1, round) : round;
  /** @type {[number, string][]} */
  const ticks = [];
  for (let count = Math.ceil(low / step); count * step <= high; count += 1) {
    const at = count * step + 0; // not −0
    ticks.push([at, axis.log ? `${brief(100 * 10 ** at)}%` : TICK.format(at)]);
  }
  return { low, high, ticks: axis.ticks ?? ticks };
}

/**
 * @param {number} height In pixels, without the legend.
 * @param {(x: number, y: number) => void} [onClick]
 */
export function lineChart(height, onClick) {
  const [picture, legend] = [
    svg("svg", { height, role: "img", "aria-label": "A chart, not yet drawn" }),
    html("div", { class: "legend" }),
  ];
  const [tip, clip] = [html("div", { class: "tip" }), `chart-${(chartCount += 1)}`];
  const root = html("div", { class: onClick ? "chart clickable" : "chart" }, legend, picture, tip, saveMenu());
  /** @type {{chart: Chart, marker?: number, level?: number} | undefined} */
  let shown;
  /** @type {{left: number, top: number, text: () => string}[]} */
  let points = [];
  let width = 0;
  /** @type {(left: number, top: number) => [number, number]} */
  let valueAt = (left, top) => [left, top];

  function paint() {
    if (!shown || !width) return;
    const { chart, marker, level } = shown;
    const scaled = (/** @type {number} */ value) => (chart.y.log ? Math.log10(value) : value);
    const series = [...chart.lines, ...(chart.dots ?? [])];
    const x = extent(
      chart.x,
      series.flatMap((line) => line.x),
      width,
    );
    const y = extent(
      chart.y,
      series.flatMap((line) => line.y.flatMap((value) => (value === null ? [] : [scaled(value)]))),
      height,
    );
    const [right, bottom] = [width - MARGIN.right, height - MARGIN.bottom];
    const leftOf = (/** @type {number} */ at) =>
      MARGIN.left + ((at - x.low) / (x.high - x.low)) * (right - MARGIN.left);
    const topOf = (/** @type {number} */ at) => bottom - ((at - y.low) / (y.high - y.low)) * (bottom - MARGIN.top);
    valueAt = (left, top) => [
      x.low + ((left - MARGIN.left) / (right - MARGIN.left)) * (x.high - x.low),
      y.low + ((bottom - top) / (bottom - MARGIN.top)) * (y.high - y.low),
    ];
    points = [];

    /** @param {Line | Dots} line */
    function placed(line) {
      const own = line.y.flatMap((value, place) => {
        if (value === null) return [];
        const text = () => `${line.name}: ${chart.y.log ? `${brief(100 * value)}%` : brief(value)}`;
        return [{ left: leftOf(line.x[place]), top: topOf(scaled(value)), text }];
      });
      points.push(...own);
      return own;
    }

    /** @param {Graph} graph */
    function edgeLines({ x, y, edges }) {
      const at = (/** @type {number} */ node) => `${leftOf(x[node]).toFixed(1)},${topOf(y[node]).toFixed(1)}`;
      return svg("path", { class: "edges", d: edges.map(([from, to]) => `M${at(from)}L${at(to)}`).join("") });
    }

    /** @param {Line} line */
    function curve(line) {
      const own = placed(line);
      if (own.length === 1) return svg("circle", { cx: own[0].left, cy: own[0].top, r: 3, fill: line.colour });
      return svg("polyline", {
        class: line.faint ? "faint" : "",
        points: own.map(({ left, top }) => `${left.toFixed(1)},${top.toFixed(1)}`).join(" "),
        stroke: line.colour,
        "stroke-dasharray": DASHES[line.dash] ?? "none",
      });
    }

    /** @param {NonNullable<Chart["tiles"]>} tiles */
    function tiled({ width: across, height: up, each }) {
      const size = { width: leftOf(across) - leftOf(0) - 1, height: topOf(0) - topOf(up) - 1 };
      const boxes = each.map(({ x, y, colour, opacity }) =>
        svg("rect", { class: "tile", x: leftOf(x - across / 2), y: topOf(y + up / 2), ...size, fill: colour, opacity }),
      );
      const texts = each.map(({ x, y, text }) =>
        svg("text", { x: leftOf(x), y: topOf(y) - 3, "text-anchor": "middle" }, text),
      );
      return [...boxes, ...texts];
    }

    /** @param {number} at */
    function mark(at) {
      if (level === undefined) return svg("rect", { class: "marker", x: leftOf(at) - 0.75, width: 1.5, ...upright });
      return svg("circle", { class: "marker", cx: leftOf(at), cy: topOf(clamp(level, y.low, y.high)), r: 4 });
    }

    const upright = { y: MARGIN.top, height: bottom - MARGIN.top };
    const middle = (MARGIN.top + bottom) / 2;
    picture.setAttribute("aria-label", `${chart.y.title} against ${chart.x.title}`);
    redraw(
      picture,
      ...(chart.shades ?? []).map(([from, to]) =>
        svg("rect", { class: "shade", x: leftOf(from), width: leftOf(to) - leftOf(from), ...upright }),
      ),
      ...y.ticks.flatMap(([at, text]) => [
        svg("line", { class: "grid", x1: MARGIN.left, x2: right, y1: topOf(at), y2: topOf(at) }),
        svg("text", { x: MARGIN.left - 4, y: topOf(at) + 3.5, "text-anchor": "end" }, text),
      ]),
      ...x.ticks.map(([at, text]) => svg("text", { x: leftOf(at), y: bottom + 13, "text-anchor": "middle" }, text)),
      svg("text", { x: (MARGIN.left + right) / 2, y: height - 4, "text-anchor": "middle" }, chart.x.title),
      svg("text", { transform: `translate(10 ${middle}) rotate(-90)`, "text-anchor": "middle" }, chart.y.title),
      ...(chart.tiles ? tiled(chart.tiles) : []),
      ...(chart.graph ? [edgeLines(chart.graph)] : []),
      svg("clipPath", { id: clip }, svg("rect", { width, height: bottom + 2 })),
      svg("g", { "clip-path": `url(#${clip})` }, ...chart.lines.map(curve)),
      ...(chart.dots ?? []).map((dots) => shapes(dots, placed(dots))),
      ...(marker === undefined ? [] : [mark(marker)]),
    );
    redraw(
      legend,
      ...(chart.tiles ? [html("span", {}, `Tiles: ${chart.tiles.name}`)] : []),
      ...chart.lines.filter((line) => !line.faint).map(legendEntry),
      ...(chart.dots ?? []).map(dotsEntry),
    );
  }

  onWidth(root, (latest) => {
    width = latest;
    paint();
  });
  picture.addEventListener("pointermove", (event) => {
    const [left, top] = pointerIn(event, picture);
    const distances = points.map((point) => Math.hypot(point.left - left, point.top - top));
    if (!shown?.chart.tiles) tip.textContent = points[argmin(distances)]?.text() ?? "";
  });
  picture.addEventListener("pointerleave", () => (tip.textContent = ""));
  picture.addEventListener("click", (event) => shown && onClick?.(...valueAt(...pointerIn(event, picture))));
  return {
    root,
    /**
     * @param {Chart | undefined} chart
     * @param {number} [marker] Where on the x axis to draw an upright line.
     * @param {number} [level] Where on the y axis to draw a dot instead.
     */
    draw(chart, marker, level) {
      if (chart === shown?.chart && marker === shown?.marker && level === shown?.level) return;
      shown = chart && { chart, marker, level };
      if (chart) paint();
      else [picture, legend].forEach((element) => element.replaceChildren());
    },
  };
}

/** @param {Line} line */
function legendEntry(line) {
  const sample = html("i");
  sample.style.borderTop = `2px ${{ dash: "dashed", dot: "dotted" }[line.dash] ?? "solid"} ${line.colour}`;
  return html("span", {}, sample, line.name);
}

/** @param {Dots} dots */
function dotsEntry(dots) {
  const sample = shapes({ ...dots, radius: Math.min(dots.radius, 4.5) }, [{ left: 6, top: 6 }]);
  return html("span", {}, svg("svg", { viewBox: "0 0 12 12", "aria-hidden": "true" }, sample), dots.name);
}
