/**
 * What the browser keeps of a visitor's work, in IndexedDB; trisjfsc/ui/kept.py describes the format.
 * A write names only the entries that it changes, so two tabs add to each other's work.
 */

import { attempt } from "../attempt.js";

/** @typedef {Record<string, string | Blob>} Entries */
/** @typedef {{kind: string, name: string, title: string, changed: number, entries: Entries}} Item */
/** @typedef {Omit<Item, "entries"> & {entries: Record<string, string | Blob | null>}} Patch Null takes an entry out. */

const [DATABASE, VERSION, ITEMS] = ["trisjfsc", 1, "items"];
export const DAMAGED = "damaged";
const AT_RISK = "What you do now lasts only while this tab is open, so download what you need.";
/** By the name of the browser's error. @type {Record<string, string>} */
const CAUSES = {
  QuotaExceededError: "This browser has no room left for your work.",
  VersionError: "A newer trisjfsc has kept work in this browser, and this one cannot use it.",
};

/** As this tab knows them, saved or not. @type {Map<string, Item>} */
const items = new Map();
/** @type {Map<string, Patch>} */
const unsaved = new Map();
/** @type {Set<(kind: string, isOwn: boolean) => void>} */
const listeners = new Set();
/** @type {BroadcastChannel | undefined} */
let otherTabs;
/** @type {IDBDatabase | undefined} */
let database;
let [cause, isUnread] = ["", false];

const idOf = (/** @type {string} */ kind, /** @type {string} */ name) => `${kind}/${name}`;

/** Wait for this before the first read. It never fails: without a database, the items last as long as the tab. */
export const ready = open()
  .catch((error) => {
    isUnread = error?.name !== "SecurityError"; // a store that is blocked holds nothing
    fail(error);
  })
  .then(adoptReleased);

/** The items, the latest first. @param {string} [kind] */
export function list(kind) {
  return [...items.values()].filter((item) => !kind || item.kind === kind).sort((a, b) => b.changed - a.changed);
}

/**
 * @param {string} kind
 * @param {string} name
 */
export function read(kind, name) {
  return items.get(idOf(kind, name))?.entries ?? {};
}

/**
 * Change some entries of an item. One without entries is gone.
 * @param {string} kind
 * @param {string} name
 * @param {string} title For the visitor.
 * @param {Patch["entries"]} entries
 */
export function write(kind, name, title, entries) {
  const id = kind === DAMAGED ? name : idOf(kind, name);
  const patch = { kind, name, title, changed: Date.now(), entries: { ...unsaved.get(id)?.entries, ...entries } };
  unsaved.set(id, patch);
  hold(id, items.get(id));
  tell(kind, true);
  // What did not fit before is tried again, since room may have been made.
  const waiting = cause ? [...unsaved].filter(([other]) => other !== id) : [];
  return Promise.all([save(id, patch), ...waiting.map(([other, each]) => save(other, each))]);
}

/** @param {Pick<Item, "kind" | "name">} item */
export function remove({ kind, name }) {
  return write(kind, name, "", Object.fromEntries(Object.keys(read(kind, name)).map((key) => [key, null])));
}

/** @param {(kind: string, isOwn: boolean) => void} listener Called after a change, this tab's own or another's. */
export function onChange(listener) {
  listeners.add(listener);
}

/** What the visitor must know about their work, or "" if all of it is safe. */
export function problem() {
  if (isUnread || (cause && [...unsaved.keys()].some((id) => items.has(id)))) return `${cause} ${AT_RISK}`;
  return list(DAMAGED).length ? "Some of the work kept in this browser is damaged, and cannot be opened." : "";
}

/** @param {Item} item */
export const isSaved = ({ kind, name }) => !(cause && unsaved.has(idOf(kind, name)));

async function open() {
  const request = indexedDB.open(DATABASE, VERSION);
  request.onupgradeneeded = () => request.result.createObjectStore(ITEMS);
  const opened = await result(request);
  opened.onversionchange = () => opened.close(); // or this tab would hold up a newer release
  const stored = opened.transaction(ITEMS).objectStore(ITEMS);
  const [ids, records] = await Promise.all([result(stored.getAllKeys()), result(stored.getAll())]);
  ids.forEach((id, place) => hold(String(id), checked(String(id), records[place])));
  database = opened;
  otherTabs = new BroadcastChannel(DATABASE);
  otherTabs.onmessage = async ({ data: { id, kind } }) => {
    hold(id, checked(id, await result(opened.transaction(ITEMS).objectStore(ITEMS).get(id))));
    tell(kind, false);
  };
}

/**
 * @param {string} id
 * @param {Patch} patch
 */
async function save(id, patch) {
  if (!database) return;
  try {
    const transaction = database.transaction(ITEMS, "readwrite");
    const stored = transaction.objectStore(ITEMS);
    const item = patched(checked(id, await result(stored.get(id))), patch);
    if (item) stored.put(item, id);
    else stored.delete(id);
    await new Promise((resolve, reject) => {
      [transaction.oncomplete, transaction.onabort] = [resolve, () => reject(transaction.error)];
    });
    if (unsaved.get(id) === patch) unsaved.delete(id);
    otherTabs?.postMessage({ id, kind: patch.kind });
    if (cause && !unsaved.size) cause = "";
    tell(patch.kind, true);
  } catch (error) {
    fail(error);
  }
}

/** Release 0.1 kept lessons and lists of decisions in the tab. They stay there until the database has them. */
function adoptReleased() {
  for (const [key, text] of attempt(() => Object.entries(sessionStorage)) ?? []) {
    const [, lesson, file] = key.match(/^trisjfsc(?:\.lesson\.1\.(.+)| decisions (.+))$/) ?? [];
    const { guess, solved } = (lesson && attempt(() => JSON.parse(text))) || {};
    let saved;
    if (file) saved = write("decisions", file, "an earlier review", { released: text });
    if (typeof guess === "string") saved = write("lesson", lesson, lesson, { guess, solved: solved ? "yes" : null });
    saved?.then(() => cause || sessionStorage.removeItem(key));
  }
}

/**
 * Take this as what the database has, with this tab's unsaved changes on top.
 * @param {string} id
 * @param {Item | undefined} stored
 */
function hold(id, stored) {
  const patch = unsaved.get(id);
  const item = patch ? patched(stored, patch) : stored;
  if (item) items.set(id, item);
  else items.delete(id);
}

/**
 * @param {Item | undefined} item
 * @param {Patch} patch
 * @returns {Item | undefined}
 */
function patched(item, patch) {
  const entries = Object.entries({ ...item?.entries, ...patch.entries }).filter(([, value]) => value !== null);
  return entries.length ? { ...patch, entries: /** @type {Entries} */ (Object.fromEntries(entries)) } : undefined;
}

/**
 * @param {string} id
 * @param {any} record
 * @returns {Item | undefined}
 */
function checked(id, record) {
  if (record === undefined) return undefined;
  const isWhole =
    [record?.kind, record?.name, record?.title].every((text) => typeof text === "string") &&
    idOf(record.kind, record.name) === id &&
    record.entries instanceof Object &&
    Object.values(record.entries).every((value) => typeof value === "string" || value instanceof Blob);
  return isWhole ? record : { kind: DAMAGED, name: id, title: id, changed: 0, entries: {} };
}

/** @param {any} error */
function fail(error) {
  cause = CAUSES[error?.name] ?? "This browser does not let the page keep your work.";
  tell("", true);
}

/**
 * @param {string} kind
 * @param {boolean} isOwn
 */
function tell(kind, isOwn) {
  for (const listener of listeners) listener(kind, isOwn);
}

/**
 * @template Value
 * @param {IDBRequest<Value>} request
 * @returns {Promise<Value>}
 */
function result(request) {
  return new Promise((resolve, reject) => {
    [request.onsuccess, request.onerror] = [() => resolve(request.result), () => reject(request.error)];
  });
}
