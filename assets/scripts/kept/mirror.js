/** Keeps the server's copy of the store in step with it: see ui/kept.py. */

import { list, onChange, ready, write } from "./store.js";

/**
 * @typedef {object} Writes Those of one session of the server that the browser has not yet acknowledged.
 * @property {string} session
 * @property {[serial: number, kind: string, name: string, title: string, entries: Record<string, string | null>][]} patches
 */
/** @typedef {{writes: Writes, kinds: string[], heard: number, isWaiting: boolean}} Data */
/** @typedef {import("../dom.js").Component<Data>} Component */

const FIRST_RETRY = 2000; // milliseconds. Each report reruns the page, so the pauses double.
const REST = 300; // before another tab's changes are reported

/** @type {Component | undefined} */
let latest;
let [session, written, reported, timer, isStale, isAwaited] = ["", 0, 0, 0, false, false];

/** The last write of the server that the store has. */
export const acknowledged = () => ({ session, written });

/** Put the server's writes into the store, each once. @param {Writes} writes */
export function takeWrites(writes) {
  if (writes.session !== session) [session, written, reported] = [writes.session, 0, 0];
  for (const [serial, ...patch] of writes.patches) {
    if (serial > written) write(...patch);
    written = Math.max(written, serial);
  }
}

/** Give the server the store, until it has heard. That reruns the page. */
export function report(retry = FIRST_RETRY) {
  clearTimeout(timer);
  if (!latest) return;
  [reported, isStale] = [reported + 1, false];
  const items = latest.data.kinds.flatMap(list).map(({ kind, name, entries }) => [kind, name, entries]);
  latest.setTriggerValue("report", { ...acknowledged(), number: reported, items });
  timer = window.setTimeout(() => latest && latest.data.heard < reported && report(2 * retry), retry);
}

function reportSoon() {
  if (!isStale || document.hidden) return;
  clearTimeout(timer);
  timer = window.setTimeout(() => report(), REST);
}

onChange((kind, isOwn) => {
  if (isOwn || !latest?.data.kinds.includes(kind)) return;
  isStale = true;
  reportSoon();
});
document.addEventListener("visibilitychange", reportSoon);

/** Carry the reports through this component, which is on every page. @param {Component} component */
export function connect(component) {
  latest = component;
  return synchronise(component);
}

/** An empty store is reported only to a page that waits for it, which saves most visitors a rerun. @param {Component} component */
export default async function synchronise({ data }) {
  await ready;
  takeWrites(data.writes);
  isAwaited ||= data.isWaiting;
  if (!reported && (isAwaited || data.kinds.flatMap(list).length)) report();
}
