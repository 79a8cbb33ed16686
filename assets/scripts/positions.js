/** Where the sliders stand, for all scripts of the page. The server hears of a move only when it is released. */

import { amend, entry, handBack, onArrival } from "./address.js";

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

// The address holds every released move, and the server is about to read it.
onArrival(() => sent.clear());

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
    if (data.entry !== entry() && key in positions) continue; // a late answer
    if ((sent.get(key) ?? 0) <= data.serial && sent.delete(key)) handBack(key);
    if (!held.has(key) && !sent.has(key)) positions[key] = value;
  }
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
 * Write the held moves into the address, and tell the server.
 * @param {Component} component
 */
export function release(component) {
  if (!isHeld()) return;
  for (const key of held) {
    sent.delete(key);
    sent.set(key, serial + 1);
  }
  amend(positionsOf([...held]));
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
  component.setStateValue("move", { values: positionsOf(keys), serial, entry: entry() });
}

/** @param {string[]} keys */
function positionsOf(keys) {
  return Object.fromEntries(keys.map((key) => [key, positions[key]]));
}

/** @param {string} [moved] */
function announce(moved) {
  for (const [element, follower] of followers) {
    if (element.isConnected) follower(moved);
    else followers.delete(element);
  }
}
