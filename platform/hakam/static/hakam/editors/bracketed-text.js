// A long text with brackets round its mentions. Only the words whose brackets change are touched.

import { make } from "../dom.js";

const WORDS_IN_A_BLOCK = 80;

/** @typedef {{first: number, last: number, name: string, colour: string}} Bracket `first` and `last` are indexes. */

export class BracketedText {
  /** @param {Item} item */
  constructor({ text, tokens }) {
    const letters = [...text];
    this.element = make("div", { class: "bracketed" });
    this.words = tokens.map(({ form }, index) => make("span", { class: "form", "data-at": `${index}` }, form));
    /** The brackets at each word that has any. @type {Map<number, {signature: string, signs: HTMLElement[]}>} */
    this.drawn = new Map();
    /** @type {Record<string, HTMLElement[]>} */
    this.classed = {};
    // The browser lays out only the blocks that are in view.
    let [block, size] = [make("p"), Infinity];
    for (const [index, { start }] of tokens.entries()) {
      const previous = tokens[index - 1];
      const gap = previous ? letters.slice(previous.end, start).join("") : "";
      if (!previous || gap.includes("\n") || (size > WORDS_IN_A_BLOCK && gap && /^[.!?…؟]/.test(previous.form))) {
        [block, size] = [this.element.appendChild(make("p", { dir: "auto" })), 0];
      } else if (gap) block.append(" ");
      block.append(this.words[index]);
      size += 1;
    }
  }

  /** @param {Bracket[]} brackets */
  draw(brackets) {
    /** @type {Map<number, Bracket[]>} */
    const touching = new Map();
    for (const bracket of brackets.toSorted((a, b) => a.first - b.first || b.last - a.last)) {
      for (const at of new Set([bracket.first, bracket.last])) touching.set(at, [...(touching.get(at) ?? []), bracket]);
    }
    for (const at of new Set([...this.drawn.keys(), ...touching.keys()])) {
      const here = touching.get(at) ?? [];
      const [signature, old] = [JSON.stringify(here), this.drawn.get(at)];
      if (signature === old?.signature) continue;
      const opening = here.filter(({ first }) => first === at).map((each) => sign(each, "["));
      const closing = here.filter(({ last }) => last === at).reverse().map((each) => sign(each, "]", make("sub", { dir: "ltr" }, each.name)));
      old?.signs.forEach((each) => each.remove());
      this.words[at].before(...opening);
      this.words[at].after(...closing);
      this.drawn.set(at, { signature, signs: [...opening, ...closing] });
    }
  }

  /** Give a class to these stretches of words, and take it from all others. @param {string} name @param {[number, number][]} stretches */
  highlight(name, stretches) {
    for (const word of this.classed[name] ?? []) word.classList.remove(name);
    this.classed[name] = stretches.flatMap(([first, last]) => this.words.slice(first, last + 1));
    for (const word of this.classed[name]) word.classList.add(name);
  }
}

/** @param {Bracket} bracket @param {(Node | string)[]} content */
function sign({ first, last, colour }, ...content) {
  const element = make("b", { "data-at": `${first}`, "data-last": `${last}` }, ...content);
  element.style.setProperty("--colour", colour);
  return element;
}
