/** A part of the page as SVG shapes that need no style sheet: its pictures, and the texts and swatches around them. */

import { svg } from "./dom.js";

/** Controls, and what only a pointer brings up. */
const LEFT_OUT = ".save, .title, .tip, .overlay, .cursor, .hoverlayer, .draglayer, .modebar-container, title";
const INHERITED = ["fill", "fill-opacity", "fill-rule", "stroke", "stroke-opacity", "stroke-width", "stroke-dasharray"];
INHERITED.push("stroke-linejoin", "paint-order", "font-size", "font-weight", "text-anchor", "image-rendering");

/** @param {Element} element */
const isShown = (element) => !element.matches(LEFT_OUT) && getComputedStyle(element).display !== "none";

/** Another font takes the page's place, so each text is held to the length that it has there. @param {number} length */
const heldTo = (length) => ({ textLength: length.toFixed(1), lengthAdjust: "spacingAndGlyphs" });

/**
 * A paint as attributes. Slide programs know no rgba().
 * @param {string} name
 * @param {string} colour
 * @param {number} opacity
 */
function paint(name, colour, opacity = 1) {
  const [, channels, alpha = 1] = /^rgba\((.*), ([\d.]+)\)$/.exec(colour) ?? [];
  const own = channels ? `rgb(${channels})` : colour.replace(/url\(.*(#[^"')]+).*/, "url($1)");
  return { [name]: own, [`${name}-opacity`]: String(opacity * Number(alpha)) };
}

/**
 * @param {SVGElement} source
 * @param {Record<string, string>} outer What its parent hands down.
 * @returns {SVGElement}
 */
function styledCopy(source, outer) {
  const [copy, style] = [/** @type {SVGElement} */ (source.cloneNode()), getComputedStyle(source)];
  for (const name of copy.getAttributeNames())
    if (/^(class|style|tabindex|role|data-.*|aria-.*)$/.test(name)) copy.removeAttribute(name);
  const look = Object.fromEntries(INHERITED.map((name) => [name, style.getPropertyValue(name)]));
  for (const name of ["fill", "stroke"]) Object.assign(look, paint(name, look[name], Number(look[`${name}-opacity`])));
  for (const [name, value] of Object.entries(look))
    if (value !== outer[name] || copy.hasAttribute(name)) copy.setAttribute(name, value);
  if (style.opacity !== "1") copy.setAttribute("opacity", style.opacity);
  if (style.clipPath.startsWith("url")) copy.setAttribute("clip-path", paint("clip", style.clipPath).clip);
  for (const child of source.childNodes) {
    if (child instanceof Text) copy.append(child.data);
    else if (child instanceof SVGElement && isShown(child)) copy.append(styledCopy(child, look));
  }
  if (source instanceof SVGTextElement && !copy.childElementCount && copy.textContent)
    for (const [name, value] of Object.entries(heldTo(source.getComputedTextLength()))) copy.setAttribute(name, value);
  return copy;
}

/**
 * @param {string} text
 * @param {{left: number, top: number, width: number, height: number}} box
 * @param {CSSStyleDeclaration} style
 * @param {boolean} fillsBox
 */
function placedText(text, { left, top, width, height }, style, fillsBox = true) {
  const at = { x: left, y: top + height / 2 + 0.33 * parseFloat(style.fontSize), ...(fillsBox && heldTo(width)) };
  const look = { "font-size": style.fontSize, "font-weight": style.fontWeight, ...paint("fill", style.color) };
  return svg("text", { ...at, ...look }, text);
}

/**
 * One text for each line into which the browser has broken it.
 * @param {Text} node
 * @param {CSSStyleDeclaration} style
 */
function textLines(node, style) {
  /** @type {Range[]} */
  const lines = [];
  for (const { index, 0: word } of node.data.matchAll(/\S+/g)) {
    const [range, line] = [new Range(), lines.at(-1)];
    range.setStart(node, index);
    range.setEnd(node, index + word.length);
    if (line?.getBoundingClientRect().top === range.getBoundingClientRect().top) line.setEnd(node, range.endOffset);
    else lines.push(range);
  }
  return lines.map((line) => placedText(String(line), line.getBoundingClientRect(), style));
}

/**
 * The shapes of an element and of all within it, in the window's coordinates.
 * @param {Element} element
 * @returns {SVGElement[]}
 */
export function shapesOf(element) {
  if (!isShown(element)) return [];
  const [box, style] = [element.getBoundingClientRect(), getComputedStyle(element)];
  const place = { x: box.x, y: box.y, width: box.width, height: box.height };
  if (element instanceof SVGSVGElement) {
    const copy = styledCopy(element, {});
    for (const [name, value] of Object.entries(place)) copy.setAttribute(name, String(value));
    copy.setAttribute("overflow", style.overflow === "visible" ? "visible" : "hidden");
    return [copy];
  }
  if (element instanceof HTMLCanvasElement) return [svg("image", { ...place, href: element.toDataURL() })];
  if (element instanceof HTMLImageElement) return [svg("image", { ...place, href: element.src })];
  if (element instanceof HTMLSelectElement) return [placedText(element.selectedOptions[0].text, box, style, false)];
  const shapes = [];
  if (style.backgroundColor !== "rgba(0, 0, 0, 0)")
    shapes.push(svg("rect", { ...place, ...paint("fill", style.backgroundColor) }));
  if (parseFloat(style.borderTopWidth)) {
    const dashes = { dashed: "6 3", dotted: "2 3" }[style.borderTopStyle] ?? "none";
    const look = { "stroke-width": style.borderTopWidth, "stroke-dasharray": dashes };
    const d = `M${box.x},${box.y + 1}h${box.width}`;
    shapes.push(svg("path", { d, ...look, ...paint("stroke", style.borderTopColor) }));
  }
  for (const child of element.childNodes) {
    if (child instanceof Text) shapes.push(...textLines(child, style));
    else if (child instanceof Element) shapes.push(...shapesOf(child));
  }
  return shapes;
}
