import assert from "node:assert/strict";
import { test } from "node:test";

import { extent } from "../../assets/scripts/chart.js";

/** @param {Partial<import("../../assets/scripts/chart.js").Axis>} axis */
const texts = (axis) => extent({ title: "", ...axis }, [], 200).ticks.map(([, text]) => text);

test("a given range is kept, and gets round ticks", () => {
  const { low, high } = extent({ title: "", range: [0, 1] }, [5], 200);
  assert.deepEqual([low, high], [0, 1]);
  assert.deepEqual(texts({ range: [-0.25, 0.35] }), ["-0.2", "0", "0.2"]);
  assert.deepEqual(texts({ range: [-0.1, 0.65] }), ["0", "0.2", "0.4", "0.6"]);
});

test("an axis without a range holds its values, even if they are all the same", () => {
  for (const values of [[1, 9], [7, 7], [0], [-1e-9, 1e-9]]) {
    const { low, high, ticks } = extent({ title: "" }, values, 200);
    assert.ok(values.every((value) => low < value && value < high));
    assert.ok(ticks.length > 0 && ticks.every(([at]) => low <= at && at <= high));
  }
});

test("iterations get no fractional ticks", () => {
  assert.deepEqual(texts({ range: [0, 1], whole: true }), ["0", "1"]);
});

test("a logarithmic axis shows its decades as percentages", () => {
  assert.deepEqual(texts({ range: [-3, 0], log: true }), ["0.1%", "1%", "10%", "100%"]);
});
