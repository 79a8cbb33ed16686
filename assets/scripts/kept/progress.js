/** A student's progress in a lesson, in the app or on a hand-out. It stays out of any link that a teacher shares. */

import { read, ready, write } from "./store.js";
import "./warning.js";

/** @typedef {{guess?: string, solved?: boolean}} Progress A guess of "" means that the student went on without one. */

await ready;

/**
 * @param {string} name
 * @returns {Progress}
 */
export function progressIn(name) {
  const { guess, solved } = read("lesson", name);
  return typeof guess === "string" ? { guess, solved: Boolean(solved) } : {};
}

/**
 * @param {string} name
 * @param {string} title
 * @param {Progress} progress
 */
export function keepProgress(name, title, { guess, solved }) {
  write("lesson", name, title, { guess: guess ?? null, solved: solved ? "yes" : null });
}
