/** Turning a mouse, a finger or the keyboard on a board into the strokes of a tool. */

import { svg } from "../dom.js";
import { clamp } from "../numbers.js";

/** @typedef {import("./sketch.js").Place} Place */

const REACH = { mouse: 10, finger: 18 }; // pixels
const [HOLD, SLOP] = [300, 8]; // a finger that stays for these milliseconds within these pixels is not swiping
const [KEY_STEP, KEY_REACH] = [5, 7.5]; // of the board's steps
/** @type {Record<string, Place>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

/**
 * @typedef {object} Listener
 * @property {(place: Place, reach: number) => import("./tools.js").Stroke | null} press
 * @property {(place: Place, reach: number, isPressed: boolean) => void} aim Where a click may follow.
 * @property {() => void} done After each stroke.
 * @property {(place: Place, reach: number) => string} hover Gives the tooltip of a place.
 * @property {() => number} radius Of the chosen tool.
 */

/**
 * @param {SVGSVGElement} board
 * @param {number} side
 * @param {Listener} listener
 */
export function listen(board, side, listener) {
  const [cursor, tip] = [svg("circle", { class: "cursor" }), svg("title")];
  board.append(cursor, tip);
  /** @type {import("./tools.js").Stroke | null} */
  let stroke = null;
  /** One that is down, and may yet turn out to scroll. @type {{down: PointerEvent, timer: number} | null} */
  let finger = null;
  /** @type {Place} */
  let at = [side / 2, side / 2];

  /** @param {Place} place */
  function moveTo(place) {
    at = place;
    cursor.setAttribute("transform", `translate(${at[0]} ${side - at[1]})`);
    cursor.setAttribute("r", String(listener.radius() || KEY_STEP));
    cursor.classList.toggle("brush", listener.radius() > 0);
    stroke?.drag?.(at);
  }

  /**
   * Follow the pointer, and give its reach in steps.
   * @param {PointerEvent} event
   */
  function follow(event) {
    const inward = board.getScreenCTM()?.inverse();
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(inward);
    moveTo([Math.round(x), Math.round(side - y)]);
    return (inward?.a ?? 1) * (event.pointerType === "touch" ? REACH.finger : REACH.mouse);
  }

  /** @param {boolean} isReleased False if it was cut short. */
  function end(isReleased) {
    if (!stroke) return;
    if (isReleased) stroke.release?.();
    stroke = null;
    listener.done();
  }

  /** @param {PointerEvent} event Where the stroke starts. */
  function begin(event) {
    forgetFinger();
    const reach = follow(event);
    stroke = listener.press(at, reach);
    if (stroke) board.setPointerCapture(event.pointerId);
  }

  function forgetFinger() {
    clearTimeout(finger?.timer);
    finger = null;
  }

  board.addEventListener("pointerdown", (event) => {
    if (!event.isPrimary || event.button) return;
    end(false);
    const reach = follow(event);
    listener.aim(at, reach, true);
    if (event.pointerType === "touch") finger = { down: event, timer: setTimeout(() => begin(event), HOLD) };
    else begin(event);
  });
  board.addEventListener("pointermove", (event) => {
    if (!event.isPrimary) return;
    if (finger) {
      const [across, down] = [event.clientX - finger.down.clientX, event.clientY - finger.down.clientY].map(Math.abs);
      if (Math.max(across, down) < SLOP) return;
      if (across > down) begin(finger.down);
      else forgetFinger();
    }
    const reach = follow(event);
    tip.textContent = stroke ? "" : listener.hover(at, reach);
    if (!stroke && event.pointerType !== "touch") listener.aim(at, reach, false);
  });
  board.addEventListener("pointerup", (event) => {
    if (!event.isPrimary) return;
    if (finger) begin(finger.down); // a tap
    end(true);
  });
  board.addEventListener("pointercancel", forgetFinger);
  for (const name of ["pointercancel", "blur"]) board.addEventListener(name, () => end(false));
  // Unless a stroke has begun, a finger scrolls the page.
  for (const name of ["touchmove", "contextmenu"])
    board.addEventListener(name, (event) => stroke && event.preventDefault(), { passive: false });

  board.addEventListener("keydown", (event) => {
    const arrow = ARROWS[event.key];
    if (!arrow && event.key !== " ") return;
    event.preventDefault();
    if (!arrow && !event.repeat) stroke ??= listener.press(at, KEY_REACH);
    if (!arrow) return;
    const [x, y] = at.map((each, axis) => clamp(each + KEY_STEP * arrow[axis], 0, side));
    moveTo([x, y]);
    if (!stroke) listener.aim(at, KEY_REACH, false);
  });
  board.addEventListener("keyup", (event) => event.key === " " && end(true));
  moveTo(at);
}
