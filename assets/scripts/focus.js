/** Places where Streamlit leaves a keyboard behind. */

// An open popover stands at the end of the document, so Tab would lead through the whole page first.
addEventListener("keydown", (event) => {
  const isOnButton = document.activeElement?.matches("[data-testid=stPopoverButton][aria-expanded=true]");
  const popover = document.querySelector("[data-testid=stPopoverBody]");
  if (event.key !== "Tab" || event.shiftKey || !isOnButton || !(popover instanceof HTMLElement)) return;
  popover.tabIndex = -1;
  popover.focus(); // the key then goes on to its first control
});

// A table takes Tab for its next column, which is no way out of a thousand. The arrows move within it.
addEventListener(
  "keydown",
  (event) => {
    if (event.key === "Tab" && document.activeElement?.closest("canvas")) event.stopPropagation();
  },
  { capture: true },
);

// While the page runs, its tabs may be disabled for a moment, which drops the focus.
const tabWatcher = new MutationObserver(([{ target }]) => {
  if (document.activeElement === document.body) /** @type {HTMLElement} */ (target).focus({ preventScroll: true });
});
addEventListener("focusin", ({ target }) => {
  tabWatcher.disconnect();
  if (target instanceof Element && target.role === "tab") tabWatcher.observe(target, { attributeFilter: ["tabindex"] });
});
