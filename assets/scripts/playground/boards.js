/** The boards: the vote among neighbours, and a method's regions. Marks of one kind share a path, which draws quickly. */

import { redraw, svg } from "../dom.js";
import { clamp } from "../numbers.js";
import { circle } from "../shapes.js";
import { drawingKey, RIM, shownAt, widthsAway, wrongTags } from "./sketch.js";

/** @typedef {import("./sketch.js").Place} Place */
/** @typedef {import("./sketch.js").Setup} Setup */
/** @typedef {import("./sketch.js").Sketch} Sketch */
/** @typedef {{accuracy: number, missed: number[], borders: string[], shades: string[][], features: string}} Regions */
/**
 * @typedef {object} Vote The neighbour graph and the enhanced labels. Its keys are the points' numbers, which outlast edits.
 * @property {number[][]} edges
 * @property {Map<number, number[]>} enhanced
 * @property {Map<number, string>} flags The audit's: "?" on a suspect label, and "!" on an odd place.
 */

const DOT = 2.9; // radii, in steps
const HALO = 6.4;

const path = (/** @type {string} */ d, /** @type {import("../dom.js").Attributes} */ look) =>
  svg("path", { d, ...look });

/** A circle about a centre in the drawing, whose y runs downwards. */
const disc = (/** @type {Place} */ centre, /** @type {number} */ radius) => `M${centre}${circle(radius)}`;

/**
 * One label's slice of a disc. The first lies to the left, or to the upper left.
 * @param {Place} centre
 * @param {number} radius
 * @param {number} label
 * @param {number} count
 */
function slice([x, y], radius, label, count) {
  const [from, to] = [label, label + 1]
    .map((edge) => (2 * Math.PI * edge) / count)
    .map((angle) => `${(x - radius * Math.sin(angle)).toFixed(2)},${(y - radius * Math.cos(angle)).toFixed(2)}`);
  return `M${x},${y}L${from}A${radius},${radius} 0 0 0 ${to}Z`;
}

/**
 * @param {string} sign
 * @param {string} transform
 */
function flag(sign, transform) {
  return svg("g", { class: "suspect", transform }, svg("circle", { r: 3.8 }), svg("text", { y: 2.4 }, sign));
}

/**
 * Each point's place in the drawing, by its number.
 * @param {Setup} setup
 * @param {Sketch} sketch
 * @returns {Map<number, Place>}
 */
function centres(setup, sketch) {
  return new Map(
    sketch.points.map((point) => {
      const [x, y] = shownAt(setup, point);
      return [point[3], [x, setup.side - y]];
    }),
  );
}

/**
 * The points with their given labels, a ring on those that are wrong, and the distance of those that are far away.
 * @param {Setup} setup
 * @param {Sketch} sketch
 * @param {number} ring Its radius.
 */
function pointMarks(setup, sketch, ring) {
  const at = [...centres(setup, sketch).values()];
  /** @param {(point: import("./sketch.js").Point, centre: Place) => string | 0} mark */
  const all = (mark) => sketch.points.map((point, row) => mark(point, at[row]) || "").join("");
  const discs = all((_, centre) => disc(centre, DOT));
  const distances = sketch.points.flatMap((point, row) => {
    const [widths, [x, y]] = [widthsAway(setup, point), at[row]];
    const place = { x: clamp(x, 38, setup.side - 38), y: clamp(y, 11, setup.side - 7) };
    return widths > 1 ? [svg("text", { class: "distance", ...place }, `${widths.toFixed(1)} widths away`)] : [];
  });
  return [
    path(discs, { class: "blank" }),
    ...setup.labels.slice(0, sketch.n_labels).map(({ colour }, label) => {
      const slices = all((point, centre) => point[2] & (1 << label) && slice(centre, DOT, label, sketch.n_labels));
      return path(slices, { fill: colour });
    }),
    path(discs, { class: "outline" }),
    path(
      all((point, centre) => wrongTags(setup, sketch, point) && disc(centre, ring)),
      { class: "wrong" },
    ),
    ...distances,
  ];
}

/** A group of marks that is drawn anew only when what it shows has changed. */
function layer() {
  const root = svg("g");
  /** @type {unknown[]} */
  let shown = [];
  /**
   * @param {unknown[]} causes The values that the marks are made from.
   * @param {() => SVGElement[]} marks
   */
  function draw(causes, marks) {
    if (causes.some((cause, place) => cause !== shown[place])) redraw(root, ...marks());
    shown = causes;
  }
  return { root, draw };
}

/**
 * An empty board, and its layers from the back to the front.
 * @param {Setup} setup
 * @param {string} name
 */
function board({ side }, name) {
  const layers = [layer(), layer(), layer()];
  const root = svg(
    "svg",
    {
      viewBox: `${-RIM} ${-RIM} ${side + 2 * RIM} ${side + 2 * RIM}`,
      tabindex: 0,
      role: "application",
      "aria-label": `${name}. The arrow keys move the tool, and the space bar presses it.`,
    },
    svg("rect", { class: "edge", width: side, height: side }),
    svg("text", { class: "axis", x: side / 2, y: side + RIM - 2 }, "x"),
    svg("text", { class: "axis", x: -RIM / 2, y: side / 2 }, "y"),
    ...layers.map((each) => each.root),
  );
  return { root, layers };
}

/**
 * @param {Setup} setup
 * @param {Sketch} sketch
 */
function trueBorders(setup, sketch) {
  const borders = setup.shapes[sketch.shape].borders.slice(0, sketch.n_labels);
  return borders.map((border, label) => path(border, { class: "truth", stroke: setup.labels[label].colour }));
}

/** @param {Setup} setup */
export function voteBoard(setup) {
  const { root, layers } = board(setup, "The neighbour graph and the enhanced labels");
  const [graph, points, suspects] = layers;

  /**
   * @param {Sketch} sketch
   * @param {Vote} vote
   */
  function graphMarks(sketch, { edges, enhanced }) {
    const at = centres(setup, sketch);
    const lines = edges.map(([one, other]) => (at.has(one) && at.has(other) ? `M${at.get(one)}L${at.get(other)}` : ""));
    const halos = setup.labels.slice(0, sketch.n_labels).map(({ colour }, label) => {
      const slices = [...at].map(([number, centre]) => {
        const share = Math.min(enhanced.get(number)?.[label] ?? 0, 1);
        return share > 0.02 ? slice(centre, DOT + share * (HALO - DOT), label, sketch.n_labels) : "";
      });
      return path(slices.join(""), { class: "halo", fill: colour });
    });
    return [...trueBorders(setup, sketch), path(lines.join(""), { class: "graph" }), ...halos];
  }

  /**
   * @param {Sketch} sketch
   * @param {Vote} vote
   */
  function flagMarks(sketch, { flags }) {
    const at = centres(setup, sketch);
    return [...flags].flatMap(([number, sign]) => {
      const [x, y] = at.get(number) ?? [];
      if (x === undefined || y === undefined) return [];
      return flag(sign, `translate(${x + (x > setup.side ? -5 : 5)} ${y + (y < 0 ? 6 : -6)})`);
    });
  }

  /**
   * @param {Sketch} sketch
   * @param {Vote} vote
   */
  function draw(sketch, vote) {
    const drawn = drawingKey(sketch);
    graph.draw([drawn, vote.enhanced], () => graphMarks(sketch, vote));
    points.draw([drawn], () => pointMarks(setup, sketch, HALO + 0.4));
    suspects.draw([drawn, vote.flags], () => flagMarks(sketch, vote));
  }
  return { root, draw };
}

/**
 * @param {Setup} setup
 * @param {string} name
 */
export function regionBoard(setup, name) {
  const { root, layers } = board(setup, name);
  const [learned, truth, points] = layers;

  /** @param {Regions} regions */
  function regionMarks({ shades, borders, missed }) {
    const crosses = missed
      .map((row) => setup.clean[row])
      .map(([x, y]) => `M${x - 1},${setup.side - y - 1}l2,2m0,-2l-2,2`);
    return [
      ...shades.flatMap((coats, label) =>
        coats.map((coat) => path(coat, { class: "coat", fill: setup.labels[label].colour })),
      ),
      ...borders.map((border, label) => path(border, { class: "border", stroke: setup.labels[label].colour })),
      path(crosses.join(""), { class: "missed" }),
    ];
  }

  /**
   * @param {Sketch} sketch
   * @param {Regions} [regions]
   */
  function draw(sketch, regions) {
    learned.draw([regions], () => (regions ? regionMarks(regions) : []));
    truth.draw([sketch.shape, sketch.n_labels], () => trueBorders(setup, sketch));
    points.draw([drawingKey(sketch)], () => pointMarks(setup, sketch, DOT + 1.5));
  }
  return { root, draw };
}

/**
 * What the marks mean, each beside a sample.
 * @param {Setup} setup
 * @returns {[SVGElement, string][]}
 */
export function legend({ labels: [{ colour }] }) {
  const sample = (/** @type {SVGElement[]} */ ...marks) =>
    svg("svg", { viewBox: "-8 -8 16 16", "aria-hidden": "true" }, ...marks);
  const dot = (/** @type {string} */ kind, radius = DOT + 1) => path(disc([0, 0], radius), { class: kind });
  const half = (/** @type {number} */ radius, kind = "") =>
    path(slice([0, 0], radius, 0, 2), { fill: colour, class: kind });
  const line = (/** @type {string} */ kind) => path("M-8,0H8", { class: kind, stroke: colour });
  return [
    [sample(half(DOT + 1), dot("outline")), "given label"],
    [sample(half(HALO + 1, "halo"), dot("blank"), dot("outline")), "enhanced label, from 0 to 1"],
    [sample(line("graph")), "neighbours"],
    [sample(dot("outline"), dot("wrong", HALO)), "truly wrong"],
    [sample(flag("?", "scale(1.6)")), "suspect label"],
    [sample(flag("!", "scale(1.6)")), "odd place"],
    [sample(line("truth")), "true boundary"],
    [sample(line("border")), "learned boundary"],
    [sample(path("M-3,-3l6,6m0,-6l-6,6", { class: "missed" })), "clean point missed"],
  ];
}
