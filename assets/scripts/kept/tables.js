/** Keeping the uploaded files, for a visitor who asks for that, and putting them back into the upload box. */

import { html, mounted } from "../dom.js";
import { onChange, read, ready, remove, write } from "./store.js";

/**
 * @typedef {object} Data
 * @property {string} table The digests of the files that the address names, or "".
 * @property {[name: string, bytes: number][]} files Those in use.
 * @property {string[]} awaited The names of those that the server lacks.
 */

const BOX = ".st-key-files";
const UNREADABLE = "The file has changed or moved since you uploaded it. Upload it again to keep it.";
const [PAUSE, TRIES] = [100, 100]; // milliseconds between looks for a box that takes files

/** What went into the box in this tab, by name. @type {Map<string, File>} */
const given = new Map();

/** @param {Event} event */
function noteFiles(event) {
  if (!(event.target instanceof Element && event.target.closest(BOX))) return;
  const holder = event instanceof DragEvent ? event.dataTransfer : /** @type {HTMLInputElement} */ (event.target);
  for (const file of holder?.files ?? []) given.set(file.name, file);
}
addEventListener("change", noteFiles, true);
addEventListener("drop", noteFiles, true);

/**
 * A browser refuses to read a file that has changed on disk, so a copy is kept.
 * @param {Data["files"][number]} file
 * @returns {Promise<[string, Blob]>}
 */
async function copyOf([name, size]) {
  const bytes = await given.get(name)?.arrayBuffer();
  if (bytes?.byteLength !== size) throw new Error(UNREADABLE);
  return [name, new Blob([bytes])];
}

/**
 * Upload a kept table.
 * @param {string} table
 * @param {string[]} [names] Of its files; by default all.
 */
export async function giveBack(table, names) {
  const transfer = new DataTransfer();
  for (const [name, content] of Object.entries(read("table", table)))
    if (names?.includes(name) ?? true) transfer.items.add(new File([content], name));
  for (let tries = 0; transfer.files.length && tries < TRIES; tries++) {
    await new Promise((resolve) => setTimeout(resolve, PAUSE));
    const input = document.querySelector(`${BOX} input[type=file]`);
    if (!(input instanceof HTMLInputElement) || !document.querySelector(`${BOX} button:enabled`)) continue;
    input.files = transfer.files;
    input.dispatchEvent(new Event("change", { bubbles: true }));
    return;
  }
}

/** The tables that each session of the server has had. One that the visitor takes out of the box stays out. */
const had = new Set();

export default mounted((/** @type {import("../dom.js").Component<Data>} */ { data }) => {
  const [box, alert] = [html("input", { type: "checkbox" }), html("p", { role: "alert" })];
  const root = html("div", { class: "live keep-table" }, html("label", {}, box, "Keep it in this browser"), alert);
  const show = () => (box.checked = Object.keys(read("table", data.table)).length > 0);

  async function keep() {
    const { table, files } = data;
    const copies = await Promise.all(files.map(copyOf)).catch(() => null);
    alert.textContent = copies ? "" : UNREADABLE;
    if (copies) write("table", table, files.map(([name]) => name).join(", "), Object.fromEntries(copies));
    show();
  }

  box.onchange = () => (box.checked ? keep() : remove({ kind: "table", name: data.table }));
  onChange((kind) => kind === "table" && show());
  return {
    root,
    async update(latest) {
      data = latest.data;
      [root.hidden, alert.textContent] = [!data.files.length, ""];
      await ready;
      if (!had.has(data.visit + data.table)) giveBack(data.table, data.awaited);
      had.add(data.visit + data.table);
      show();
    },
  };
});
