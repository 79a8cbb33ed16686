/** Streamlit adds an entry to the history whenever the query changes. Only a change of page deserves one. */

const pushState = history.pushState.bind(history);

// The next page's query comes before its path, and so overwrites the entry that Back returns to.
let atLastClick = new URL(location.href);
addEventListener("click", () => (atLastClick = new URL(location.href)), { capture: true });

history.pushState = (state, unused, url) => {
  const samePage = new URL(url ?? "", location.href).pathname === location.pathname;
  if (samePage) return history.replaceState(state, unused, url);
  if (atLastClick.pathname === location.pathname) history.replaceState(history.state, "", atLastClick);
  pushState(state, unused, url);
};
