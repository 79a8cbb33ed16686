/** Saving a chart as SVG or PNG, with its title, its legend, the line on how to read it, and its settings. */

import { html, svg } from "./dom.js";
import { shapesOf } from "./snapshot.js";

/** @typedef {{title: string, notes: string[]}} Words */

const FONT = "Arial, Helvetica, sans-serif";
const [LEAST_WIDTH, MARGIN, PNG_SCALE] = [420, 18, 4]; // a narrower chart is enlarged
/** What is drawn within these may not be what the controls say. live.css dims its menu. */
const UNFINISHED = '[data-moving], [data-arriving], [data-state="solving"], [data-stale="true"], .stale';
const FOR_THE_SCREEN = /(?<=^|\. )[^.]*\b(click|download)\b[^.]*\.\s*/gi;

/** Make it a child of the element to save. It has no listeners of its own, so `redraw` may copy it. */
export function saveMenu() {
  addEventListener("click", onClick); // once, however often it is called
  const icon = svg("svg", { viewBox: "0 0 16 16" }, svg("path", { d: "M8 2v8M4.5 7L8 10.5L11.5 7M3 13.5h10" }));
  const formats = ["svg", "png"].map((value) => html("button", { type: "button", value }, value.toUpperCase()));
  const summary = html("summary", { "aria-label": "Save this chart", title: "Save as SVG or PNG" }, icon);
  return html("details", { class: "save" }, summary, html("div", {}, ...formats));
}

/** @param {Element | null | undefined} element */
const textOf = (element) => element?.textContent?.trim() ?? "";

/**
 * The matches among the children of the chart, or else of its nearest ancestor that has any.
 * @param {Element} chart
 * @param {string} selector
 * @returns {Element[]}
 */
function nearest(chart, selector) {
  const found = [...chart.children].filter((child) => child.matches(selector));
  return found.length || chart.matches(".live") || !chart.parentElement
    ? found
    : nearest(chart.parentElement, selector);
}

/** A lesson, the Playground and a hand-out have controls of their own. @param {Element} chart */
function ownSettings(chart) {
  const view = chart.closest(".playground, .lesson, body > main");
  const values = [...(view?.querySelectorAll("input[aria-valuetext], select:not(.tools *)") ?? [])].map((control) =>
    control instanceof HTMLSelectElement
      ? `${control.ariaLabel}: ${control.selectedOptions[0].text}`
      : `${textOf(/** @type {HTMLInputElement} */ (control).labels?.[0])}: ${control.ariaValueText}`,
  );
  const subject = textOf(view?.querySelector('h2, .scenes [aria-pressed="true"]')).replace(/\w$/, "$&.");
  return values.length ? `${subject} Settings: ${values.join("; ")}.` : subject;
}

/**
 * @param {HTMLElement} chart
 * @returns {Words}
 */
function wordsOf(chart) {
  const plot = chart.querySelector(".js-plotly-plot");
  if (plot) {
    const { title, settings } = Reflect.get(plot, "layout").meta; // from `ui.elements.plot`
    const below = chart.closest('[data-testid="stElementContainer"]')?.nextElementSibling;
    return { title, notes: [textOf(below?.querySelector('[data-testid="stCaptionContainer"]')), settings] };
  }
  const readings = chart.dataset.title ? [] : nearest(chart, ".reading, .numbers").map(textOf);
  const stated = [...document.querySelectorAll("#settings-line, body > footer > :first-child")].map(textOf);
  return {
    title:
      chart.dataset.title ||
      textOf(nearest(chart, ".title")[0]) ||
      (chart.querySelector(":scope > svg")?.ariaLabel ?? ""),
    notes: [readings.join(" "), ownSettings(chart), ...stated],
  };
}

/**
 * A text in lines that fit a width.
 * @param {string} text
 * @param {string} font
 * @param {number} width
 */
function wrapped(text, font, width) {
  const ruler = /** @type {CanvasRenderingContext2D} */ (html("canvas").getContext("2d"));
  ruler.font = font;
  /** @type {string[]} */
  const lines = [];
  for (const word of text.match(/\S{1,60}/gu) ?? []) {
    const longer = `${lines.at(-1)} ${word}`;
    if (lines.length && ruler.measureText(longer).width <= width) lines[lines.length - 1] = longer;
    else lines.push(word);
  }
  return lines;
}

/**
 * The whole picture, in the page's theme.
 * @param {HTMLElement} chart
 * @param {Words} words
 */
function picture(chart, { title, notes }) {
  const [box, page] = [chart.getBoundingClientRect(), getComputedStyle(chart.closest(".stApp") ?? document.body)];
  const ownTitle = chart.querySelector(":scope > .title")?.getBoundingClientRect();
  const [top, scale] = [ownTitle?.bottom ?? box.top, Math.max(1, LEAST_WIDTH / box.width)];
  let y = MARGIN;
  /**
   * @param {string} text
   * @param {number} size
   * @param {string} weight
   */
  function paragraph(text, size, weight) {
    const look = { x: MARGIN, "font-size": size, "font-weight": weight, fill: page.color };
    const lines = wrapped(text, `${weight} ${size}px ${FONT}`, scale * box.width);
    return lines.map((line) => svg("text", { ...look, y: (y += 1.35 * size) }, line));
  }
  const heading = paragraph(title, 19, "bold");
  const transform = `translate(${MARGIN} ${y + 12}) scale(${scale}) translate(${-box.left} ${-top})`;
  y += 16 + scale * (box.bottom - top);
  const footing = notes.flatMap((note) => paragraph(note.replace(FOR_THE_SCREEN, ""), 11, "normal"));
  const [width, height] = [Math.ceil(scale * box.width + 2 * MARGIN), Math.ceil(y + MARGIN)];
  return svg(
    "svg",
    { width, height, viewBox: `0 0 ${width} ${height}`, "font-family": FONT },
    svg("title", {}, title),
    svg("rect", { width, height, fill: page.backgroundColor }),
    ...heading,
    svg("g", { transform }, ...shapesOf(chart)),
    ...footing,
  );
}

/** @param {string} source Of an SVG file. */
async function png(source) {
  const image = html("img", { src: `data:image/svg+xml,${encodeURIComponent(source)}` });
  await image.decode();
  const canvas = html("canvas", { width: PNG_SCALE * image.width, height: PNG_SCALE * image.height });
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return /** @type {Promise<Blob>} */ (new Promise((resolve) => canvas.toBlob(/** @type {BlobCallback} */ (resolve))));
}

/** @param {MouseEvent} event */
async function onClick({ target }) {
  const menu = target instanceof Element ? target.closest("details.save") : null;
  for (const other of document.querySelectorAll(".save[open]")) if (other !== menu) other.removeAttribute("open");
  if (!(target instanceof HTMLButtonElement && menu?.parentElement) || menu.closest(UNFINISHED)) return;
  menu.removeAttribute("open");
  const words = wordsOf(menu.parentElement);
  // A user's name may hold control characters, which XML forbids.
  const source = new XMLSerializer().serializeToString(picture(menu.parentElement, words)).replace(/\p{Cc}/gu, " ");
  const file = target.value === "png" ? await png(source) : new Blob([source], { type: "image/svg+xml" });
  const name = (words.title.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).slice(0, 8).join("-").slice(0, 80) || "chart";
  const link = html("a", { href: URL.createObjectURL(file), download: `${name}.${target.value}` });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
