/**
 * Takes the history from Streamlit, which would add an entry for each change of the query, write a late answer into
 * whatever entry is shown by then, and drop the query on a change of page.
 */

import { STAMP, announce, arrive, entry, go, openPage, write } from "./address.js";

const PAGE_LINKS = "a[data-testid^=stTopNav], a[data-testid=stSidebarNavLink], a[data-testid=stPageLink-NavLink]";
const PATIENCE = 1000; // milliseconds after an answer for an earlier entry, until the present one is announced again
let repeat = 0;

history.pushState = history.replaceState = (_state, _unused, url) => {
  const query = new URL(url ?? "", location.href).searchParams;
  const [stamp, opened, redirected] = [STAMP, "_open", "_redirect"].map((key) => {
    const text = query.get(key);
    query.delete(key);
    return text;
  });
  if (stamp === null) return;
  clearTimeout(repeat);
  const [page, isLate] = [opened ?? redirected, parseInt(stamp) !== entry()];
  if (!isLate) document.documentElement.removeAttribute("data-arriving");
  // Streamlit misses an arrival while it starts, and notes this query as its own once the call returns.
  if (isLate) repeat = setTimeout(announce, PATIENCE);
  else if (page) queueMicrotask(() => go(page, query, opened ? "pushState" : "replaceState"));
  else write(query);
};

addEventListener(
  "popstate",
  (event) => {
    if (!event.isTrusted) return;
    event.stopImmediatePropagation();
    arrive();
  },
  { capture: true },
);

addEventListener(
  "click",
  (event) => {
    const link = event.target instanceof Element && event.target.closest(PAGE_LINKS);
    if (!(link instanceof HTMLAnchorElement) || link.target === "_blank") return;
    event.preventDefault();
    event.stopPropagation();
    link.dispatchEvent(new KeyboardEvent("keydown", { key: "Escape", bubbles: true })); // closes its menu
    const page = link.pathname.slice(new URL(".", location.href).pathname.length);
    if (location.pathname !== new URL(`./${page}`, location.href).pathname) openPage(page);
  },
  { capture: true },
);

// A restarted server knows nothing, and Streamlit would not tell it until the next click.
let connections = 0;
new MutationObserver((changes) => {
  const app = /** @type {HTMLElement} */ (changes[0].target);
  if (app.dataset.testConnectionState === "CONNECTED" && ++connections > 1) arrive();
}).observe(document, { subtree: true, attributeFilter: ["data-test-connection-state"] });
