/** On a phone the sidebar is a drawer over the page. It closes when a page is chosen in it. */

addEventListener(
  "click",
  ({ target }) => {
    const isOnLink = target instanceof Element && target.closest("[data-testid=stSidebarNavLink]");
    const closer = document.querySelector("[data-testid=stSidebarCollapseButton] button");
    if (isOnLink && closer instanceof HTMLElement) closer.click();
  },
  { capture: true }, // history.js keeps the click from Streamlit, which would have closed it
);
