/** A lesson as a student sees it, in the app or on a hand-out: its words, its sliders and its picture. */

import { accuracyBars } from "./accuracy.js";
import { lineChart } from "./chart.js";
import { button, html, title } from "./dom.js";
import { heatmapPair } from "./heatmap.js";
import { keepProgress, progressIn } from "./kept/progress.js";
import { strip } from "./pictures.js";

/**
 * @typedef {object} Words
 * @property {string} name
 * @property {string} title
 * @property {string} question
 * @property {string} introduction
 * @property {string} prediction
 * @property {string[]} choices
 * @property {string} answer One of the choices.
 * @property {string} task
 * @property {string} hint
 * @property {string} explanation
 */
/**
 * One of a chart, a pair of heatmaps, bars, or a strip of pictures.
 * @typedef {object} Panel
 * @property {import("./chart.js").Chart} [chart]
 * @property {Record<"W" | "M", import("./heatmap.js").Heatmap>} [heatmaps]
 * @property {import("./accuracy.js").Accuracy} [accuracy]
 * @property {{pictures: import("./pictures.js").Shown[], label: string, maps: import("./pictures.js").StripMaps, limit: number}} [strip]
 * @property {number} [height]
 * @property {string} [title]
 * @property {number} [marker]
 * @property {boolean} [half]
 */
/** @typedef {{solved: boolean, reason: string}} Verdict */
/** @typedef {{finished: boolean, panels: Panel[], reading: string, verdict: Verdict}} Frame */
/** @typedef {import("./heatmap.js").Palette} Palette */

/**
 * Text in which stars mark what is bold or in italics.
 * @param {string} text
 */
function marked(text) {
  return text.split(/(\*\*[^*]+\*\*|\*[^*]+\*)/).map((part, place) => {
    return place % 2 ? html(part.startsWith("**") ? "b" : "em", {}, part.replaceAll("*", "")) : part;
  });
}

/** @param {string} text */
const paragraphs = (text) => text.split("\n\n").map((paragraph) => html("p", {}, ...marked(paragraph)));

/**
 * The prediction, and after it the task with its hint and explanation.
 * @param {Words} words
 */
function exercise(words) {
  let progress = progressIn(words.name);

  /**
   * @param {string} text
   * @param {string | undefined} guess
   * @param {string} look
   */
  function choice(text, guess, look) {
    function choose() {
      advance({ guess, solved: false });
      explanation.open = false;
      (guess === undefined ? asking : task).focus();
    }
    return button(text, choose, { class: look });
  }

  const asking = html(
    "section",
    { class: "prediction", tabindex: -1 },
    ...paragraphs(`**Predict first.** ${words.prediction}`),
    ...words.choices.map((text) => choice(text, text, "choice")),
    choice("Go on without a prediction", "", "quiet"),
  );
  const [guessed, outcome, verdict] = [html("span"), html("p"), html("p", { class: "verdict", role: "status" })];
  const fold = (/** @type {string} */ summary, /** @type {Node[]} */ ...inside) =>
    html("details", {}, html("summary", {}, summary), ...inside);
  const explanation = fold("Explanation", outcome, ...paragraphs(words.explanation));
  const task = html(
    "section",
    { class: "task", tabindex: -1 },
    html("p", { class: "reading" }, guessed, choice("Predict again", undefined, "quiet")),
    ...paragraphs(`**Your task.** ${words.task}`),
    verdict,
    fold("Hint", ...paragraphs(words.hint)),
    explanation,
  );

  /** @param {import("./kept/progress.js").Progress} changes */
  function advance(changes) {
    progress = { ...progress, ...changes };
    keepProgress(words.name, words.title, progress);
    showProgress();
  }

  function showProgress() {
    const { guess } = progress;
    [asking.hidden, task.hidden] = [guess !== undefined, guess === undefined];
    guessed.textContent = guess ? `${words.prediction} You said: “${guess}”. ` : `${words.prediction} `;
    const lead = guess === words.answer ? "Your prediction holds" : `${guess ? "Not quite. " : ""}The answer is`;
    outcome.replaceChildren(html("b", {}, `${lead}: `), `“${words.answer}”.`);
  }

  showProgress();
  explanation.open = Boolean(progress.solved);
  return {
    parts: [asking, task],
    /**
     * @param {Verdict} latest
     * @param {boolean} isResting A drag that passes over the answer does not solve the task.
     */
    showVerdict({ solved, reason }, isResting) {
      if (solved && isResting && !progress.solved && !task.hidden) {
        advance({ solved });
        explanation.open = true;
      }
      const badge = solved ? "Solved" : progress.solved ? "Solved before" : "Not yet";
      verdict.dataset.solved = String(solved);
      if (verdict.textContent !== `${badge} ${reason}`) verdict.replaceChildren(html("b", {}, badge), ` ${reason}`);
    },
  };
}

/**
 * What draws a panel of this kind, frame after frame.
 * @param {Panel} first
 * @param {Palette} palette
 * @param {string[]} images
 * @returns {{root: HTMLElement, draw: (panel: Panel) => void}}
 */
function panelView(first, palette, images) {
  if (first.strip) {
    const view = strip(palette);
    /** @param {NonNullable<Panel["strip"]>} latest */
    function draw({ pictures, label, maps, limit }) {
      view.show(
        pictures.map((picture, place) => ({ ...picture, url: images[place] })),
        label,
      );
      view.draw(maps, "The model has not seen these pictures.", limit);
    }
    return { root: view.root, draw: (panel) => panel.strip && draw(panel.strip) };
  }
  if (first.heatmaps) {
    const pair = heatmapPair(palette, "Every feature is shown.");
    return { root: pair.root, draw: ({ heatmaps }) => heatmaps && pair.draw(heatmaps) };
  }
  if (first.accuracy) {
    const root = html("div", { class: "bars" });
    return { root, draw: ({ accuracy }) => accuracy && root.replaceChildren(...accuracyBars(accuracy)) };
  }
  const chart = lineChart(first.height ?? 0);
  return {
    root: html("div", { class: first.half ? "half" : "" }, title(first.title), chart.root),
    draw: (panel) => chart.draw(panel.chart, panel.marker),
  };
}

/**
 * @param {Words} words
 * @param {Palette} palette
 * @param {string[]} images Those of its strip, if it has one.
 */
export function worksheet(words, palette, images) {
  const { parts, showVerdict } = exercise(words);
  const [sliders, notice] = [html("div"), html("p", { role: "alert" })];
  const [picture, reading] = [html("div", { class: "panels" }, "Solving…"), html("p", { class: "numbers" })];
  const root = html(
    "div",
    { class: "live lesson", "data-state": "solving" },
    html(
      "div",
      { class: "sheet" },
      html("div", { class: "words" }, html("h2", {}, words.question), ...paragraphs(words.introduction)),
      html("div", { class: "exercise" }, ...parts),
      html("div", { class: "picture" }, sliders, notice, picture, reading),
    ),
  );
  /** @type {ReturnType<typeof panelView>[]} */
  let views = [];

  /** @param {Frame} frame */
  function draw(frame) {
    if (!views.length) {
      views = frame.panels.map((panel) => panelView(panel, palette, images));
      picture.replaceChildren(...views.map((view) => view.root));
    }
    views.forEach((view, place) => view.draw(frame.panels[place]));
    reading.replaceChildren(...marked(frame.reading));
  }
  return { root, sliders, notice, draw, showVerdict };
}
