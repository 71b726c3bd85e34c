// A dependency tree as arcs beside the rows of the table. Shorter arcs lie inside longer ones.

const SVG = "http://www.w3.org/2000/svg";
const WIDTH = 132;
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
    this.element.setAttribute("width", `${WIDTH}`);
    this.element.ariaHidden = "true";
  }

  /** @param {(number | null)[]} heads @param {number[]} middles the height of each row's middle @param {number} current */
  draw(heads, middles, current) {
    const arcs = heads.flatMap((head, word) => (head === null || head < 0 ? [] : [{ word, head, top: Math.min(word, head), bottom: Math.max(word, head), lane: 1 }]));
    arcs.sort((a, b) => a.bottom - a.top - (b.bottom - b.top));
    for (const [index, arc] of arcs.entries()) {
      for (const other of arcs.slice(0, index)) {
        if (other.top < arc.bottom && arc.top < other.bottom) arc.lane = Math.max(arc.lane, other.lane + 1);
      }
    }
    const step = Math.min(WIDEST_LANE, (WIDTH - 14) / Math.max(1, ...arcs.map(({ lane }) => lane)));
    const cyclic = onCycles(heads);
    /** @param {number} word @param {string} line */
    function arrow(word, line) {
      const path = document.createElementNS(SVG, "path");
      path.setAttribute("d", `${line} H${WIDTH - 1} m-5,-3.5 l5,3.5 l-5,3.5`);
      path.setAttribute("class", cyclic.has(word) ? "cycle" : word === current ? "current" : "");
      return path;
    }
    const paths = arcs.map(({ word, head, lane }) => {
      const [x, down] = [WIDTH - 10 - lane * step, word >= head ? 1 : -1];
      const from = middles[head] + 6 * down;
      return arrow(word, `M${WIDTH - 1},${from} H${x + 7} q-7,0 -7,${7 * down} V${middles[word] - 7 * down} q0,${7 * down} 7,${7 * down}`);
    });
    const roots = heads.flatMap((head, word) => (head === -1 ? [arrow(word, `M6,${middles[word]} a2.5,2.5 0 1 1 0,-.01`)] : []));
    const all = [...paths, ...roots];
    this.element.replaceChildren(...all.filter((path) => !path.classList.length), ...all.filter((path) => path.classList.length));
  }
}
