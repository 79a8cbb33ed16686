/** The tools: what a press, a drag and a release on a board do to the sketch. */

import { added, changed, pointsNear, thrown, trueTags } from "./sketch.js";

/** @typedef {import("./sketch.js").Place} Place */
/** @typedef {import("./sketch.js").Point} Point */
/**
 * @typedef {object} Context What a tool works with.
 * @property {import("./sketch.js").Setup} setup
 * @property {() => import("./sketch.js").Sketch} sketch
 * @property {(sketch: import("./sketch.js").Sketch) => void} change
 * @property {(message: string) => void} say
 * @property {number} label The chosen one.
 * @property {number} reach Of a click or a finger, in steps.
 */
/** @typedef {{drag?: (place: Place) => void, release?: () => void}} Stroke */
/**
 * @typedef {object} Tool
 * @property {string} title
 * @property {(label: string) => string} hint
 * @property {number} [radius] Of a tool that acts on all points beneath it.
 * @property {(context: Context, place: Place) => Stroke | null} press Null if there is nothing to act on.
 */

const BRUSH = 14; // steps
const SPACING = 12; // between the points that one stroke adds

const apart = (/** @type {Place} */ one, /** @type {Place} */ other) =>
  Math.hypot(one[0] - other[0], one[1] - other[1]);

/**
 * A tool that drags the nearest point, and does something else to it on a click.
 * @param {(context: Context, point: Point) => Point} click
 * @returns {Tool["press"]}
 */
function picking(click) {
  return (context, start) => {
    const [point] = pointsNear(context.setup, context.sketch(), start, context.reach);
    let isDragged = false;
    if (!point) return null;
    return {
      drag(place) {
        isDragged ||= apart(place, start) > context.reach / 2;
        if (isDragged) context.change(changed(context.sketch(), [point], () => [...place, point[2], point[3]]));
      },
      release: () => isDragged || context.change(changed(context.sketch(), [point], () => click(context, point))),
    };
  };
}

/**
 * A tool that acts on all points along its way, however fast the pointer moves.
 * @param {number} radius
 * @param {(context: Context, point: Point) => Point | null} change
 * @returns {Pick<Tool, "press" | "radius">}
 */
function sweeping(radius, change) {
  return {
    radius,
    press(context, last) {
      /** @param {Place} place */
      function drag(place) {
        const steps = Math.ceil((2 * apart(place, last)) / radius) + 1;
        const beneath = Array.from({ length: steps }, (_, step) => (step + 1) / steps).flatMap((share) => {
          const [x, y] = last.map((from, axis) => from + share * (place[axis] - from));
          return pointsNear(context.setup, context.sketch(), [x, y], radius);
        });
        context.change(changed(context.sketch(), beneath, (point) => change(context, point)));
        last = place;
      }
      drag(last);
      return { drag };
    },
  };
}

/** @param {boolean} isWrong */
function painting(isWrong) {
  return sweeping(BRUSH, (context, [x, y, tags, number]) => {
    const [bit, truth] = [1 << context.label, trueTags(context.setup, context.sketch().shape, [x, y])];
    return [x, y, (tags & ~bit) | ((isWrong ? ~truth : truth) & bit), number];
  });
}

/** @type {Record<string, Tool>} */
export const TOOLS = {
  flip: {
    title: "Flip or drag",
    hint: (label) => `Click a point to flip its label ${label}. Drag it, and it takes its labels along.`,
    press: picking((context, [x, y, tags, number]) => [x, y, tags ^ (1 << context.label), number]),
  },
  spoil: {
    title: "Spoil",
    hint: (label) => `Brush over points to make their label ${label} wrong.`,
    ...painting(true),
  },
  mend: { title: "Mend", hint: (label) => `Brush over points to make their label ${label} right.`, ...painting(false) },
  throw: {
    title: "Throw",
    hint: () => "Click a point to throw it far off the opposite side. Click it there to double the distance.",
    press: picking((context, point) => {
      const landed = thrown(context.setup, point);
      if (!landed) context.say("This point is as far away as it can go.");
      return landed ?? point;
    }),
  },
  add: {
    title: "Add",
    hint: () => "Click or draw to add points. Each gets the true labels of its place.",
    press({ setup, sketch, change, say }, last) {
      const isOnBoard = (/** @type {Place} */ place) => place.every((each) => each >= 0 && each <= setup.side);
      /** @param {Place} place */
      function add(place) {
        last = place;
        if (sketch().points.length < setup.mostPoints) change(added(setup, sketch(), place));
        if (sketch().points.length === setup.mostPoints)
          say(`The board is full: it holds ${setup.mostPoints} points. Erase some to add others.`);
      }
      if (isOnBoard(last)) add(last);
      return { drag: (place) => isOnBoard(place) && apart(place, last) >= SPACING && add(place) };
    },
  },
  erase: { title: "Erase", hint: () => "Click or rub points to erase them.", ...sweeping(BRUSH / 2, () => null) },
};
