/** Where the sliders stand, for all scripts of the page. The server hears of a move only when it is released. */

/** @typedef {import("./dom.js").Component<unknown>} Component */

/** @type {Record<string, number>} */
export const positions = {};
/** Moved, and not yet released. @type {Set<string>} */
const held = new Set();
/** Released, and not yet confirmed by the server: the serial number of each. @type {Map<string, number>} */
const sent = new Map();
/** @type {Map<Element, (moved?: string) => void>} */
const followers = new Map();
let serial = 0; // of the last message to the server
let visit = ""; // the id of the session on the server

export function isHeld() {
  return held.size > 0;
}

/** Whether the server has yet to confirm a move. */
export function isPending() {
  return held.size + sent.size > 0;
}

/**
 * Call back after every change, for as long as the element is in the page.
 * @param {Element} element
 * @param {(moved?: string) => void} follower Gets the key of the slider, if the visitor moved one.
 */
export function follow(element, follower) {
  followers.set(element, follower);
}

/**
 * Take the server's values, but for those that the visitor has moved since.
 * @param {Component} component
 */
export function accept(component) {
  const { data } = component;
  serial = Math.max(serial, data.serial);
  for (const [key, value] of Object.entries(data.values)) {
    if ((sent.get(key) ?? 0) <= data.serial) sent.delete(key);
    if (!held.has(key) && !sent.has(key)) positions[key] = value;
  }
  // A restarted server knows only the address.
  if (visit !== data.visit && sent.size) send(component);
  visit = data.visit;
  announce();
}

/**
 * @param {string} key
 * @param {number} value
 */
export function move(key, value) {
  positions[key] = value;
  held.delete(key);
  held.add(key);
  announce(key);
}

/**
 * Tell the server of the held moves.
 * @param {Component} component
 */
export function release(component) {
  if (!isHeld()) return;
  for (const key of held) {
    sent.delete(key);
    sent.set(key, serial + 1);
  }
  held.clear();
  send(component);
  announce();
}

/**
 * Make the page run, with all moves that the server has not confirmed: it sees only the last message.
 * @param {Component} component
 */
export function send(component) {
  serial += 1;
  const keys = [...sent.keys()].filter((key) => key in component.data.values);
  component.setStateValue("move", { values: Object.fromEntries(keys.map((key) => [key, positions[key]])), serial });
}

/** @param {string} [moved] */
function announce(moved) {
  for (const [element, follower] of followers) {
    if (element.isConnected) follower(moved);
    else followers.delete(element);
  }
}
