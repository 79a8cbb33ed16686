import assert from "node:assert/strict";
import { test } from "node:test";

import { argmin, brief, clamp, counted, percent } from "../../assets/scripts/numbers.js";

test("a brief number has three significant digits", () => {
  assert.deepEqual([0.012345, -2, 12345].map(brief), ["0.0123", "-2", "12,300"]);
});

test("a chance is never shown as certain", () => {
  assert.deepEqual([0, 0.005, 0.5, 0.99, 0.996, 1].map(percent), ["<1%", "1%", "50%", "99%", ">99%", ">99%"]);
});

test("only one of a thing is singular", () => {
  assert.deepEqual(
    [0, 1, 1200].map((count) => counted(count, "row")),
    ["0 rows", "1 row", "1,200 rows"],
  );
});

test("a value is held within its bounds, and an empty range gives the lower", () => {
  assert.deepEqual([clamp(-1, 0, 5), clamp(3, 0, 5), clamp(9, 0, 5), clamp(2, 0, -1)], [0, 3, 5, 0]);
});

test("the first of the least values is found", () => {
  assert.deepEqual([argmin([3, 1, 1]), argmin([])], [1, -1]);
});
