/** Streamlit adds an entry to the history whenever the query changes. Only a change of page deserves one. */

const pushState = history.pushState.bind(history);

history.pushState = (state, unused, url) => {
  const samePage = new URL(url ?? "", location.href).pathname === location.pathname;
  if (samePage) history.replaceState(state, unused, url);
  else pushState(state, unused, url);
};
