/** Says over the page, whichever it is, when the browser fails to keep the visitor's work. */

import { button, html } from "../dom.js";
import { onChange, problem, ready } from "./store.js";

const text = html("span");
const dismiss = button("Close", () => root.remove());
const root = html("p", { class: "live not-kept", role: "alert" }, text, dismiss);

function show() {
  if (problem() === text.textContent) return;
  text.textContent = problem();
  if (problem()) document.body.append(root);
  else root.remove();
}

onChange(show);
ready.then(show);
