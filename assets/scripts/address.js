/**
 * The address is the view's state, and only this module writes the browser's history. Each arrival at an address gets
 * a number, under which the server reads it and writes it back: see ui/link.py.
 */

import { attempt } from "./attempt.js";

/** @typedef {Record<string, string | number | null>} Values Null takes a key out. */

export const STAMP = "_entry";

/** The keys that go along to every page. Outside the app there are none: a hand-out leaves its address alone. */
const SHARED = globalThis.document?.querySelector("meta[name=shared-keys]")?.getAttribute("content")?.split(" ");
/** What scripts have written at this entry, and the server may not know. @type {Values} */
let amended = {};
let arrivals = 0;
/** @type {(() => void)[]} */
const listeners = [];

export const entry = () => arrivals;

/** Call back after Back, Forward, a change of page or a new connection. @param {() => void} listener */
export function onArrival(listener) {
  listeners.push(listener);
}

/**
 * Change the present entry, with no rerun. The values hold against the server's until they are handed back.
 * @param {Values} values
 */
export function amend(values) {
  Object.assign(amended, values);
  if (SHARED) write(new URLSearchParams(location.search));
}

/** Let the server say again what this key holds. @param {string} key */
export function handBack(key) {
  delete amended[key];
}

/**
 * Go to a page as a new entry, with the shared keys as they are.
 * @param {string} page
 * @param {Values} [values] Without any, the page's own controls are as the visitor last left them in this tab.
 */
export function openPage(page, values) {
  const shared = [...new URLSearchParams(location.search)].filter(([key]) => SHARED?.includes(key));
  const own = new URLSearchParams(
    values ? "" : (attempt(() => sessionStorage.getItem(memoryOf(addressOf(page)))) ?? ""),
  );
  go(page, withValues(new URLSearchParams([...shared, ...own]), values ?? {}), "pushState");
}

/**
 * @param {string} page
 * @param {URLSearchParams} query
 * @param {"pushState" | "replaceState"} how
 */
export function go(page, query, how) {
  History.prototype[how].call(history, null, "", addressOf(page, query));
  arrive();
}

/** Start afresh from the address. */
export function arrive() {
  [arrivals, amended] = [arrivals + 1, {}];
  document.documentElement.toggleAttribute("data-arriving", true);
  announce();
  for (const listener of listeners) listener();
}

/** Hand the address to the server. On a popstate Streamlit sends what the location holds, so it is stamped meanwhile. */
export function announce() {
  const [plain, stamped] = [location.href, new URL(location.href)];
  stamped.searchParams.set(STAMP, `${arrivals}.0`);
  replace(stamped);
  dispatchEvent(new Event("popstate"));
  replace(plain);
}

/** Make this the query of the present entry. @param {URLSearchParams} query */
export function write(query) {
  const address = new URL(location.href);
  address.search = withValues(query, amended).toString();
  if (address.href !== location.href) replace(address);
  const own = [...query].filter(([key]) => !SHARED?.includes(key));
  attempt(() => sessionStorage.setItem(memoryOf(address), new URLSearchParams(own).toString()));
}

/** @param {URL | string} address */
const replace = (address) => History.prototype.replaceState.call(history, null, "", address);
/** @param {URL} address */
const memoryOf = (address) => `trisjfsc.controls.${address.pathname}`;

/**
 * @param {string} page The first one's name is not written.
 * @param {URLSearchParams} [query]
 */
function addressOf(page, query = new URLSearchParams()) {
  return Object.assign(new URL(page === "explore" ? "./" : `./${page}`, location.href), { search: query.toString() });
}

/**
 * @param {URLSearchParams} query
 * @param {Values} values
 */
function withValues(query, values) {
  for (const [key, value] of Object.entries(values)) {
    if (value === null) query.delete(key);
    else query.set(key, String(value));
  }
  return query;
}
