/** A sketch, and the changes that a student can make to it. No function here alters its arguments. */

/** @typedef {[x: number, y: number]} Place From the board's lower left corner, in steps: the board is `side` of them wide. */
/** @typedef {[x: number, y: number, tags: number, number: number]} Point Bit j of the tags is label j. The number is its id. */
/**
 * @typedef {object} Sketch As in teaching/playground/sketch.py, with the sliders' values under their keys.
 * @property {Point[]} points
 * @property {string} shape
 * @property {number} n_labels
 * @property {number} n_useless
 * @property {string} rival
 * @property {number} knob
 */
/** @typedef {{constant: number, across: number, up: number, bend: number}} Region */
/** @typedef {import("../sliders.js").Slider} Slider */
/**
 * @typedef {object} Setup
 * @property {number} side
 * @property {number} mostPoints
 * @property {number} farthest
 * @property {string} model
 * @property {{least: number, values: import("../address.js").Values, keys: Record<string, string>}} explore What it
 *   needs: so many points, these values in its address, and under these keys the sketch's settings.
 * @property {Place[]} clean
 * @property {{name: string, colour: string}[]} labels
 * @property {Record<string, {title: string, regions: Region[], borders: string[]}>} shapes
 * @property {Record<string, {title: string, story: string, challenge: string, sketch: Sketch}>} scenes
 * @property {Slider[]} sliders
 * @property {Record<string, {title: string, summary: string}>} noises
 * @property {Record<string, {title: string}>} shares
 * @property {Record<string, {title: string, summary: string, knob: Slider | null, start: number}>} rivals
 */

export const RIM = 9; // steps around the board, in which the points beyond it are shown
const THROW = 4; // board widths from the middle, at which a thrown point lands

/** All of a sketch but the methods' settings, as a text to compare. @param {Sketch} sketch */
export function drawingKey(sketch) {
  return JSON.stringify([sketch.points, sketch.shape, sketch.n_labels, sketch.n_useless]);
}

/**
 * The tags that belong to a place.
 * @param {Setup} setup
 * @param {string} shape
 * @param {Place | Point} place
 */
export function trueTags(setup, shape, place) {
  const [x, y] = fromMiddle(setup, place);
  return setup.shapes[shape].regions.reduce(
    (tags, { constant, across, up, bend }, label) =>
      constant + across * x + up * y + bend * (x * x + y * y) > 0 ? tags | (1 << label) : tags,
    0,
  );
}

/**
 * A bit for each label in use that is wrong on this point.
 * @param {Setup} setup
 * @param {Sketch} sketch
 * @param {Point} point
 */
export function wrongTags(setup, sketch, point) {
  return (point[2] ^ trueTags(setup, sketch.shape, point)) & ((1 << sketch.n_labels) - 1);
}

/**
 * Where a point is drawn: one beyond the board stands on the rim, in its own direction.
 * @param {Setup} setup
 * @param {Point} point
 * @returns {Place}
 */
export function shownAt(setup, point) {
  const [[x, y], half] = [fromMiddle(setup, point), setup.side / 2];
  const shrink = Math.min(1, (half + RIM / 6) / Math.max(Math.abs(x), Math.abs(y)));
  return [half + shrink * x, half + shrink * y];
}

/**
 * The points that are drawn within reach of a place, nearest first.
 * @param {Setup} setup
 * @param {Sketch} sketch
 * @param {Place} place
 * @param {number} reach
 */
export function pointsNear(setup, sketch, [x, y], reach) {
  return sketch.points
    .map((point) => ({ point, at: shownAt(setup, point) }))
    .map(({ point, at }) => ({ point, distance: Math.hypot(at[0] - x, at[1] - y) }))
    .filter(({ distance }) => distance <= reach)
    .sort((one, other) => one.distance - other.distance)
    .map(({ point }) => point);
}

/**
 * @param {Sketch} sketch
 * @param {Point[]} chosen Known by their numbers.
 * @param {(point: Point) => Point | null} change Null erases the point.
 * @returns {Sketch}
 */
export function changed(sketch, chosen, change) {
  const numbers = new Set(chosen.map((point) => point[3]));
  const points = sketch.points.map((point) => (numbers.has(point[3]) ? change(point) : point));
  return { ...sketch, points: points.filter((point) => point !== null) };
}

/**
 * With a new point that has the true labels of its place.
 * @param {Setup} setup
 * @param {Sketch} sketch
 * @param {Place} place
 * @returns {Sketch}
 */
export function added(setup, sketch, place) {
  const taken = new Set(sketch.points.map((point) => point[3]));
  let number = 0;
  while (taken.has(number)) number += 1;
  return { ...sketch, points: [...sketch.points, [...place, trueTags(setup, sketch.shape, place), number]] };
}

/**
 * A point on the board flies over the middle and far beyond; one beyond it goes twice as far. Null at the limit.
 * @param {Setup} setup
 * @param {Point} point
 * @returns {Point | null}
 */
export function thrown(setup, point) {
  const half = setup.side / 2;
  const [x, y] = point[0] === half && point[1] === half ? [-1, 0] : fromMiddle(setup, point);
  const stretch = widthsAway(setup, point) > 1 ? 2 : (-THROW * setup.side) / Math.hypot(x, y);
  const place = [x, y].map((each) => Math.round(half + stretch * each));
  return place.some((each) => Math.abs(each) > setup.farthest) ? null : [place[0], place[1], point[2], point[3]];
}

/**
 * A point's distance from the board's middle, in board widths.
 * @param {Setup} setup
 * @param {Point} point
 */
export function widthsAway(setup, point) {
  return Math.hypot(...fromMiddle(setup, point)) / setup.side;
}

/**
 * With other true regions. Right labels stay right, and wrong ones wrong.
 * @param {Setup} setup
 * @param {Sketch} sketch
 * @param {string} shape
 */
export function reshaped(setup, sketch, shape) {
  return changed({ ...sketch, shape }, sketch.points, (point) => {
    const [x, y, tags, number] = point;
    return [x, y, tags ^ trueTags(setup, sketch.shape, point) ^ trueTags(setup, shape, point), number];
  });
}

/**
 * @param {Setup} setup
 * @param {Place | Point} place
 * @returns {Place}
 */
function fromMiddle(setup, [x, y]) {
  return [x - setup.side / 2, y - setup.side / 2];
}
