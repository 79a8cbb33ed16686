import assert from "node:assert/strict";
import { test } from "node:test";

import * as sketches from "../../assets/scripts/playground/sketch.js";
import { TOOLS } from "../../assets/scripts/playground/tools.js";

/** @typedef {sketches.Place} Place */

const half = (/** @type {number} */ across, /** @type {number} */ up) => ({ constant: 0, across, up, bend: 0 });
/** Of "halves", label 0 lies east of the middle and label 1 north of it. @type {sketches.Setup} */
const SETUP = {
  side: 100,
  mostPoints: 4,
  farthest: 1000,
  explore: { least: 6, values: {}, keys: {} },
  shapes: {
    halves: { title: "", regions: [half(1, 0), half(0, 1)], borders: [] },
    mirrored: { title: "", regions: [half(-1, 0), half(0, 1)], borders: [] },
  },
  ...{ model: "", clean: [], labels: [], scenes: {}, sliders: [], noises: {}, shares: {}, rivals: {} },
};
/** The second point wrongly has label 0. @type {sketches.Sketch} */
const SKETCH = {
  points: [
    [80, 80, 0b11, 0],
    [20, 20, 0b01, 2],
  ],
  ...{ shape: "halves", n_labels: 2, n_useless: 0, rival: "", knob: 0 },
};
const wrong = (/** @type {sketches.Sketch} */ sketch) =>
  sketch.points.map((point) => sketches.wrongTags(SETUP, sketch, point));

/**
 * The sketch after one stroke of a tool on label 0.
 * @param {string} tool
 * @param {Place} start
 * @param {Place[]} way
 */
function stroked(tool, start, ...way) {
  let sketch = structuredClone(SKETCH);
  const change = (/** @type {sketches.Sketch} */ next) => (sketch = next);
  const stroke = TOOLS[tool].press({ setup: SETUP, sketch: () => sketch, change, say() {}, label: 0, reach: 4 }, start);
  for (const place of way) stroke?.drag?.(place);
  stroke?.release?.();
  return sketch;
}

test("other regions leave right labels right, and wrong ones wrong", () => {
  const mirrored = sketches.reshaped(SETUP, SKETCH, "mirrored");
  assert.deepEqual(
    mirrored.points.map((point) => point[2]),
    [0b10, 0b00],
  );
  assert.deepEqual(
    [wrong(SKETCH), wrong(mirrored)],
    [
      [0, 1],
      [0, 1],
    ],
  );
});

test("a new point has the labels of its place, and the first free number", () => {
  assert.deepEqual(sketches.added(SETUP, SKETCH, [10, 90]).points[2], [10, 90, 0b10, 1]);
  assert.equal(SKETCH.points.length, 2);
});

test("a throw goes over the middle, then twice as far, until the limit", () => {
  assert.deepEqual(sketches.thrown(SETUP, [60, 50, 1, 7]), [-350, 50, 1, 7]);
  assert.deepEqual(sketches.thrown(SETUP, [-350, 50, 1, 7]), [-750, 50, 1, 7]);
  assert.equal(sketches.thrown(SETUP, [-750, 50, 1, 7]), null);
  assert.deepEqual(sketches.thrown(SETUP, [50, 50, 0, 0]), [450, 50, 0, 0]);
});

test("a far point is shown on the rim, and found there", () => {
  /** @type {sketches.Point} */
  const far = [-350, 50, 0, 0];
  assert.deepEqual(sketches.shownAt(SETUP, far).map(Math.floor), [-2, 50]);
  assert.deepEqual(sketches.pointsNear(SETUP, { ...SKETCH, points: [far] }, [0, 50], 3), [far]);
});

test("a click flips a label, even with a tremor, and a drag moves the point instead", () => {
  assert.deepEqual(stroked("flip", [80, 80], [81, 80]).points[0], [80, 80, 0b10, 0]);
  assert.deepEqual(stroked("flip", [80, 80], [30, 80]).points[0], [30, 80, 0b11, 0]);
  assert.deepEqual(stroked("flip", [50, 50]), SKETCH);
});

test("a brush acts on all points between two places of the pointer", () => {
  assert.deepEqual(wrong(stroked("spoil", [0, 0], [100, 100])), [1, 1]);
  assert.deepEqual(wrong(stroked("mend", [0, 0], [100, 100])), [0, 0]);
  assert.deepEqual(stroked("erase", [0, 0], [50, 50]).points, [SKETCH.points[0]]);
});

test("a stroke adds points apart from each other, on the board, until it is full", () => {
  const { points } = stroked("add", [10, 90], [12, 90], [-20, 90], [40, 90], [70, 90]);
  assert.deepEqual(
    points.slice(2).map(([x]) => x),
    [10, 40],
  );
});
