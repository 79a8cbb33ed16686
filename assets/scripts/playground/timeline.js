/** A state with its past and future. All changes until `commit` are one step. */

const MOST_STEPS = 200;

/**
 * @template State
 * @param {State} now
 */
export function timeline(now) {
  /** @type {State[][]} */
  const [past, future] = [[], []];
  let committed = now;
  const isSame = () => JSON.stringify(now) === JSON.stringify(committed);

  function commit() {
    if (isSame()) return;
    if (past.push(committed) > MOST_STEPS) past.shift();
    [committed, future.length] = [now, 0];
  }

  /**
   * @param {State[]} from
   * @param {State[]} to
   */
  function travel(from, to) {
    commit();
    const next = from.pop();
    if (next === undefined) return;
    to.push(now);
    now = committed = next;
  }

  return {
    get now() {
      return now;
    },
    set now(state) {
      now = state;
    },
    get canUndo() {
      return past.length > 0;
    },
    get canRedo() {
      return future.length > 0;
    },
    commit,
    undo: () => travel(past, future),
    redo: () => travel(future, past),
  };
}
