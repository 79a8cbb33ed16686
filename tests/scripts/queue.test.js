import assert from "node:assert/strict";
import { test } from "node:test";

import { splitAtWords } from "../../assets/scripts/queue/card.js";
import { matching } from "../../assets/scripts/queue/picker.js";

test("whole words are marked, in any case", () => {
  assert.deepEqual(splitAtWords("Cat scatter, cat.", ["cat"]), ["", "Cat", " scatter, ", "cat", "."]);
  assert.deepEqual(splitAtWords("no marks", []), ["no marks"]);
});

test("a word is no pattern, and needs no spaces in a script that has none", () => {
  assert.deepEqual(splitAtWords("axb a.b c++", ["a.b", "c++"]), ["axb ", "a.b", " ", "c++", ""]);
  assert.deepEqual(splitAtWords("我的猫很好", ["猫"]), ["我的", "猫", "很好"]);
});

test("an equal name leads, then those that start with the text", () => {
  const options = ["bobcat", "dog", "Cattle", "Cat"].map((name) => ({ name, chosen: false, pick() {} }));
  const found = (/** @type {string} */ text) => matching(options, text).map(({ name }) => name);
  assert.deepEqual(found(" cAt "), ["Cat", "Cattle", "bobcat"]);
  assert.deepEqual(found(""), ["bobcat", "dog", "Cattle", "Cat"]);
});
