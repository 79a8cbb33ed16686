import assert from "node:assert/strict";
import { test } from "node:test";

import { timeline } from "../../assets/scripts/playground/timeline.js";

test("all changes until a commit are one step, and a new step ends the future", () => {
  const steps = timeline(0);
  for (const state of [1, 2]) steps.now = state;
  steps.undo();
  assert.deepEqual([steps.now, steps.canUndo, steps.canRedo], [0, false, true]);
  steps.redo();
  assert.equal(steps.now, 2);
  steps.undo();
  steps.now = 3;
  steps.commit();
  assert.equal(steps.canRedo, false);
});

test("an equal state is no step", () => {
  const steps = timeline({ points: [1] });
  steps.now = { points: [1] };
  steps.commit();
  assert.equal(steps.canUndo, false);
});

test("only the last 200 steps are kept", () => {
  const steps = timeline(0);
  while (steps.now < 250) {
    steps.now += 1;
    steps.commit();
  }
  while (steps.canUndo) steps.undo();
  assert.equal(steps.now, 50);
});
