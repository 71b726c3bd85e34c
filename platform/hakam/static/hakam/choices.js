// One disputed point, as aligned rows: the same words in each, marked as one side would have them.

import { coloured, make, onClick } from "./dom.js";
import { written } from "./keys.js";

/**
 * The keys of a point's options. 0 is "nothing here". Where labels use the digits, a side that is just a label has its key.
 * @param {Point} point
 * @param {Layer} layer
 */
export function optionKeys({ options, extent }, layer) {
  const digitsTaken = layer.labels.some(({ key }) => /\d/.test(key));
  return options.map(({ marks }, index) => {
    if (index === options.length - 1) return "0";
    if (!digitsTaken) return index < 9 ? `${index + 1}` : "";
    const own = !extent && layer.labels.find(({ name }) => name === marks[0].label)?.key;
    return own || (index < 9 ? `Shift+${index + 1}` : "");
  });
}

/** @param {string[]} letters @param {Extent} extent @param {Option} option @param {Layer} layer */
function markedWords(letters, [start, end], { marks }, layer) {
  const cuts = [...new Set([start, end, ...marks.flatMap(({ extent }) => extent ?? [])])].sort((a, b) => a - b);
  return cuts.slice(1).map((to, index) => {
    const words = letters.slice(cuts[index], to).join("");
    const mark = marks.findLast(({ extent }) => extent && extent[0] <= cuts[index] && to <= extent[1]);
    return mark ? coloured(make("mark", {}, words), layer, mark.label) : make("span", { class: "quiet" }, words);
  });
}

/**
 * @param {Item} item
 * @param {Point} point
 * @param {Layer} layer
 * @param {number} chosen the index of the option that the answer has now, or -1
 * @param {(option: Option) => void} choose
 */
export function optionRows(item, point, layer, chosen, choose) {
  const [letters, keys] = [[...item.text], optionKeys(point, layer)];
  return point.options.map((option, index) => {
    const chips = option.marks.map(({ label }) => coloured(make("span", { class: "chip", dir: "auto" }, label), layer, label));
    const votes = [
      option.votes ? interpolate(ngettext("%(count)s vote", "%(count)s votes", option.votes), { count: option.votes }, true) : "",
      option.names.join(", "),
      option.earlier ? gettext("decided earlier") : "",
    ];
    const row = make(
      "button",
      { class: "option", "aria-pressed": String(index === chosen) },
      make("kbd", {}, written(keys[index])),
      make("span", { class: "words", dir: "auto" }, ...(point.extent ? markedWords(letters, point.extent, option, layer) : [])),
      make("span", { class: "row" }, ...(chips.length ? chips : [gettext("Nothing here")])),
      make("span", { class: "votes" }, votes.filter(Boolean).join(" · ")),
    );
    return onClick(row, () => choose(option));
  });
}
