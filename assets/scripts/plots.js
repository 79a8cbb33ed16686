/** Gives each Plotly chart its menu for saving. An empty animation, in style.css, tells when one comes into the page. */

import { saveMenu } from "./saving.js";

addEventListener("animationstart", ({ animationName, target }) => {
  if (animationName === "plot-shown" && target instanceof Element && !target.querySelector(".save"))
    target.append(saveMenu());
});
