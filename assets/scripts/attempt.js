/**
 * Use storage that the browser may block, or that may be damaged.
 * @template Value
 * @param {() => Value} use
 */
export function attempt(use) {
  try {
    return use();
  } catch {
    return undefined;
  }
}
