/** Keeping the uploaded files, for a visitor who asks for that, and putting them back into the upload box. */

import { html, mounted } from "../dom.js";
import { list, onChange, read, ready, remove, write } from "./store.js";

/** @typedef {[name: string, bytes: number][]} Files */
/**
 * @typedef {object} Data
 * @property {Files} files Those in use.
 * @property {string} content Changes with theirs.
 * @property {string[]} awaited The names of those that the address asks for in vain.
 */

const BOX = ".st-key-files";
const UNREADABLE = "The file has changed or moved since you uploaded it. Upload it again to keep it.";
const [PAUSE, TRIES] = [200, 50]; // milliseconds between looks for a box that takes files

/** What went into the box in this tab, by name. @type {Map<string, File>} */
const given = new Map();

for (const type of ["change", "drop"]) {
  addEventListener(
    type,
    (event) => {
      if (!(event.target instanceof Element && event.target.closest(BOX))) return;
      const holder = event instanceof DragEvent ? event.dataTransfer : /** @type {HTMLInputElement} */ (event.target);
      for (const file of holder?.files ?? []) given.set(file.name, file);
    },
    true,
  );
}

/** @param {Files} files */
const tableName = (files) => JSON.stringify(files.map(([name]) => name).sort());

/**
 * Copies are kept, since a browser refuses to read a file that has changed on disk.
 * @param {Files} files Those in use.
 * @returns {Promise<boolean>} Whether they could still be read.
 */
async function keepTable(files) {
  const copies = await Promise.all(
    files.map(async ([name, size]) => {
      const bytes = await given
        .get(name)
        ?.arrayBuffer()
        .catch(() => null);
      return /** @type {const} */ ([name, bytes?.byteLength === size ? new Blob([bytes]) : null]);
    }),
  );
  if (copies.some(([, copy]) => !copy)) return false;
  write("table", tableName(files), files.map(([name]) => name).join(", "), Object.fromEntries(copies));
  return true;
}

/** Upload those of the kept files that have these names. @param {string[]} names */
export async function giveBack(names) {
  const [transfer, tables] = [new DataTransfer(), list("table")];
  for (const name of names) {
    const content = tables.find(({ entries }) => Object.hasOwn(entries, name))?.entries[name];
    if (content) transfer.items.add(new File([content], name));
  }
  for (let tries = 0; transfer.files.length && tries < TRIES; tries++) {
    await new Promise((resolve) => setTimeout(resolve, PAUSE));
    const input = document.querySelector(`${BOX} input[type=file]`);
    if (!(input instanceof HTMLInputElement) || !document.querySelector(`${BOX} button:enabled`)) continue;
    input.files = transfer.files;
    input.dispatchEvent(new Event("change", { bubbles: true }));
    return;
  }
}

export default mounted((/** @type {import("../dom.js").Component<Data>} */ { data }) => {
  const [box, alert] = [html("input", { type: "checkbox" }), html("p", { role: "alert" })];
  const root = html("div", { class: "live keep-table" }, html("label", {}, box, "Keep it in this browser"), alert);
  let [askedFor, keptContent] = ["", ""];
  const table = () => ({ kind: "table", name: tableName(data.files) });
  const isKept = () => Object.keys(read("table", table().name)).length > 0;

  async function keep() {
    keptContent = data.content;
    const isRead = await keepTable(data.files);
    alert.textContent = isRead ? "" : UNREADABLE;
    if (!isRead) remove(table()); // an older version must not pass for this one
  }

  box.onchange = () => (box.checked ? keep() : remove(table()));
  onChange((kind) => kind === "table" && (box.checked = isKept()));
  return {
    root,
    async update(latest) {
      data = latest.data;
      root.hidden = !data.files.length;
      await ready;
      const asking = JSON.stringify([data.visit, data.awaited]);
      if (asking !== askedFor) giveBack(data.awaited);
      [askedFor, box.checked] = [asking, isKept()];
      if (isKept() && data.content !== keptContent) keep();
    },
  };
});
