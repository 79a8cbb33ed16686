import assert from "node:assert/strict";
import { test } from "node:test";

import { accept, isPending, move, positions, release } from "../../assets/scripts/positions.js";

test("a late answer of the server does not move a slider back", () => {
  /** @type {unknown[]} */
  const messages = [];
  /**
   * @param {number} mu1
   * @param {number} serial
   * @returns {any}
   */
  const page = (mu1, serial) => ({
    data: { values: { mu1 }, serial, entry: 0 },
    setStateValue: (/** @type {string} */ _, /** @type {unknown} */ message) => messages.push(message),
  });
  accept(page(1, 0));
  move("mu1", 2);
  accept(page(1, 0));
  assert.deepEqual([positions.mu1, messages], [2, []]);
  release(page(1, 0));
  accept(page(1, 0));
  assert.deepEqual([positions.mu1, isPending(), messages], [2, true, [{ values: { mu1: 2 }, serial: 1, entry: 0 }]]);
  accept(page(5, 1));
  assert.deepEqual([positions.mu1, isPending()], [5, false]);
});
