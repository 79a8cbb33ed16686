import assert from "node:assert/strict";
import { test } from "node:test";

import { changes, colourOf, explained, geometry } from "../../assets/scripts/heatmap.js";

const PALETTE = {
  signed: [
    [0, 0, 200, 1],
    [100, 100, 100, 0.2],
    [200, 0, 0, 1],
  ],
  empty: "",
  planted: "",
  reading: "",
};
const named = (/** @type {string[]} */ names) => names.map((name, id) => ({ id, name, short: name }));
/** @type {import("../../assets/scripts/heatmap.js").Heatmap} */
const MAP = {
  name: "W",
  title: "",
  count: "",
  features: named(["age", "size"]),
  labels: named(["cat", "dog"]),
  W: [
    [0.25, 0.5],
    [0, 0],
  ],
  M: [
    [-1, 0],
    [0, 0],
  ],
  planted: null,
  limit: 1,
};

test("the colours pass through zero without a jump, and end at the limit", () => {
  const colours = [-3, -0.5, -0.0001, 0.0001, 1, 3].map((share) => colourOf(share, PALETTE).slice(5, -1));
  const [grey, red] = ["100, 100, 100, 0.200", "200, 0, 0, 1.000"];
  assert.deepEqual(colours, ["0, 0, 200, 1.000", "50, 50, 150, 0.600", grey, grey, red, red]);
});

test("noise changes W by the row, and M by the cell", () => {
  const clean = [
    [false, true],
    [true, true],
  ];
  assert.deepEqual(changes(MAP), []);
  assert.deepEqual(changes({ ...MAP, clean }), [{ row: 1, column: 0, span: 2, change: "taken" }]);
  const cells = changes({ ...MAP, name: "M", clean }).map(({ row, column, change }) => `${row}${column} ${change}`);
  assert.deepEqual(cells, ["00 added", "01 taken", "10 taken", "11 taken"]);
});

test("a cell is explained by the sum of its two weights", () => {
  assert.match(explained(MAP, 0, 0), /“age” lowers the score of “cat” by 0.75: 0.25 as a shared .* -1 as a specific/);
  assert.match(explained(MAP, 0, 1), /“age” raises the score of “dog” by 0.5/);
  assert.match(explained(MAP, 1, 0), /“size” is not selected for “cat”/);
});

test("long names leave room for the cells, and labels tilt only when they must", () => {
  const crowded = { ...MAP, features: named(["x".repeat(99)]), labels: named(Array(20).fill("a long label")) };
  const [roomy, tight] = [geometry(MAP, 400), geometry(crowded, 400)];
  assert.equal(roomy.left + 2 * roomy.across, roomy.right);
  assert.equal(roomy.tilt, 0);
  assert.ok(tight.tilt > 0 && tight.across > 5);
});
