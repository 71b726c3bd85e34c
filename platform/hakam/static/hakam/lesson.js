// What a practice item teaches once it is answered.

import { byTouch, make } from "./dom.js";

/** @param {Lesson} lesson */
export function lessonCard({ differences, explanation }) {
  const said = (/** @type {string} */ text) => make("td", { dir: "auto" }, text || gettext("Nothing here"));
  const rows = differences.map(({ layer, words, yours, right }) => make("tr", {}, make("th", { dir: "auto" }, words || layer), said(yours), said(right)));
  const head = make("thead", {}, make("tr", {}, make("td"), make("th", {}, gettext("You said")), make("th", {}, gettext("Right answer"))));
  return make(
    "section",
    { class: rows.length ? "notice error lesson" : "notice lesson" },
    make("h2", {}, rows.length ? gettext("Not quite. The right answer is shown below.") : gettext("Right.")),
    rows.length ? make("table", { class: "compact" }, head, make("tbody", {}, ...rows)) : "",
    explanation && make("p", { dir: "auto" }, explanation),
    make("p", { class: "hint" }, byTouch() ? "" : gettext("Press Enter to go on.")),
  );
}
