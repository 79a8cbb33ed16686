/** The marks of a scatter plot. A whole series is one path, which is quick to draw. */

import { svg } from "./dom.js";

/** @typedef {{name: string, x: number[], y: number[], colour: string, shape: string, radius: number}} Dots */

export const circle = (/** @type {number} */ r) => `m${-r},0a${r},${r} 0 1 0 ${2 * r},0a${r},${r} 0 1 0 ${-2 * r},0`;
const square = (/** @type {number} */ r) => `m${-r},${-r}h${2 * r}v${2 * r}h${-2 * r}z`;
/** Each outline about its centre, for a radius, and whether it is filled. @type {Record<string, [typeof circle, boolean]>} */
const SHAPES = {
  dot: [circle, true],
  ring: [circle, false],
  square: [square, true],
  frame: [square, false],
  diamond: [(r) => `m${-r},0l${r},${-r}l${r},${r}l${-r},${r}z`, true],
  cross: [(r) => `m${-r},${-r}l${2 * r},${2 * r}m0,${-2 * r}l${-2 * r},${2 * r}`, false],
};

/**
 * @param {Dots} dots
 * @param {{left: number, top: number}[]} centres In pixels.
 */
export function shapes({ shape, radius, colour }, centres) {
  const [outline, isFilled] = SHAPES[shape];
  return svg("path", {
    d: centres.map(({ left, top }) => `M${left.toFixed(1)},${top.toFixed(1)}${outline(radius)}`).join(""),
    ...(isFilled ? { fill: colour } : { fill: "none", stroke: colour, "stroke-width": 1.5 }),
  });
}
