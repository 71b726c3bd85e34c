// A dependency tree as arcs beside the rows of the table. Shorter arcs lie inside longer ones.

/** @typedef {{word: number, head: number, key: string}} Rival A head that one side of a dispute gives a word. */

const SVG = "http://www.w3.org/2000/svg";
const WIDEST_LANE = 20;

/** The indexes of the words that lie on a cycle. @param {(number | null)[]} heads each word's head's index; -1 is the root */
export function onCycles(heads) {
  const found = new Set();
  for (const start of heads.keys()) {
    let word = heads[start];
    for (let steps = 0; word !== null && word >= 0 && word !== start && steps < heads.length; steps += 1) word = heads[word];
    if (word === start) found.add(start);
  }
  return found;
}

export class Tree {
  element = document.createElementNS(SVG, "svg");

  constructor() {
    this.element.classList.add("tree");
    this.element.ariaHidden = "true";
  }

  /** @param {(number | null)[]} heads @param {number[]} middles the height of each row's middle @param {number} current @param {Rival[]} rivals */
  draw(heads, middles, current, rivals) {
    const room = this.element.clientWidth;
    const cyclic = onCycles(heads);
    const arcs = heads.flatMap((head, word) => (head === null ? [] : [{ word, head, style: cyclic.has(word) ? "cycle" : word === current ? "current" : "", keys: "", lane: 1 }]));
    for (const { word, head, key } of rivals) {
      const drawn = arcs.find((arc) => arc.word === word && arc.head === head);
      if (drawn) drawn.keys = `${drawn.keys} ${key}`.trim();
      else arcs.push({ word, head, style: key ? "rival in-focus" : "rival", keys: key, lane: 1 });
    }
    const inner = arcs.filter(({ head }) => head >= 0).sort((a, b) => Math.abs(a.word - a.head) - Math.abs(b.word - b.head));
    for (const [index, arc] of inner.entries()) {
      for (const other of inner.slice(0, index)) {
        if (Math.min(other.word, other.head) < Math.max(arc.word, arc.head) && Math.min(arc.word, arc.head) < Math.max(other.word, other.head)) arc.lane = Math.max(arc.lane, other.lane + 1);
      }
    }
    const step = Math.min(WIDEST_LANE, (room - 14) / Math.max(1, ...inner.map(({ lane }) => lane)));
    const [paths, keyed] = [/** @type {Element[]} */ ([]), /** @type {Element[]} */ ([])];
    for (const { word, head, style, keys, lane } of arcs.sort((a, b) => a.style.length - b.style.length)) {
      const [x, down, to] = [head < 0 ? 24 : room - 10 - lane * step, word >= head ? 1 : -1, middles[word]];
      const from = head < 0 ? to : middles[head] + 6 * down;
      const line = head < 0 ? `M6,${to} a2.5,2.5 0 1 1 0,-.01` : `M${room - 1},${from} H${x + 7} q-7,0 -7,${7 * down} V${to - 7 * down} q0,${7 * down} 7,${7 * down}`;
      paths.push(shape("path", { d: `${line} H${room - 1} m-5,-3.5 l5,3.5 l-5,3.5`, class: style }));
      if (!keys) continue;
      const [y, width] = [head < 0 ? to : to - 17 * down, 9 + 6 * keys.length];
      const text = shape("text", { x, y });
      text.textContent = keys;
      keyed.push(shape("rect", { x: x - width / 2, y: y - 7.5, width, height: 15, rx: 4 }), text);
    }
    this.element.replaceChildren(...paths, ...keyed);
  }
}

/** @param {string} name @param {Record<string, string | number>} attributes */
function shape(name, attributes) {
  const element = document.createElementNS(SVG, name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, `${value}`);
  return element;
}
