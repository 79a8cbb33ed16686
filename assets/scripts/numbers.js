/** Working with numbers, and writing them. */

const BRIEF = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 }); // slow to make

/** A number to three significant digits. */
export const brief = (/** @type {number} */ value) => BRIEF.format(value);

/**
 * @param {number} value
 * @param {number} low Wins if it is above `high`.
 * @param {number} high
 */
export const clamp = (value, low, high) => Math.max(low, Math.min(value, high));

/** The place of the least value; −1 if there is none. */
export const argmin = (/** @type {number[]} */ values) => values.indexOf(Math.min(...values));

/**
 * A chance, which is never shown as certain.
 * @param {number} chance
 */
export function percent(chance) {
  return chance < 0.005 ? "<1%" : chance > 0.99 ? ">99%" : `${Math.round(100 * chance)}%`;
}

/** @param {number} count */
export function number(count) {
  return count.toLocaleString("en");
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
}
