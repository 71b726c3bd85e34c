// A long text with brackets round its mentions. Only the words whose brackets change are touched.

import { make } from "../dom.js";

const WORDS_IN_A_BLOCK = 80;
const WORDS_PER_PIXEL = 0.5; // of the window's height; the rest are added once these are on screen

/** @typedef {{first: number, last: number, name: string, colour: string}} Bracket `first` and `last` are indexes. */

export class BracketedText {
  /** @type {HTMLElement[]} */
  #words = [];
  #item;
  #block = make("p");
  #inBlock = 0;

  /** @param {Item} item */
  constructor({ text, tokens }) {
    this.#item = { letters: [...text], tokens };
    this.element = make("div", { class: "bracketed" });
    /** The brackets at each word that has any. @type {Map<number, {signature: string, signs: HTMLElement[]}>} */
    this.drawn = new Map();
    /** @type {Record<string, HTMLElement[]>} */
    this.classed = {};
    this.#reach(WORDS_PER_PIXEL * innerHeight);
    requestAnimationFrame(() => setTimeout(() => this.#reach(Infinity)));
  }

  /** @param {number} at */
  word(at) {
    this.#reach(at);
    return this.#words[at];
  }

  /** Add the words up to this one, in blocks, of which the browser lays out only those in view. @param {number} last */
  #reach(last) {
    const { letters, tokens } = this.#item;
    for (let at = this.#words.length; at <= last && at < tokens.length; at += 1) {
      const previous = tokens[at - 1];
      const gap = previous ? letters.slice(previous.end, tokens[at].start).join("") : "";
      if (!previous || gap.includes("\n") || (this.#inBlock > WORDS_IN_A_BLOCK && gap && /^[.!?…؟]/.test(previous.form))) {
        [this.#block, this.#inBlock] = [this.element.appendChild(make("p", { dir: "auto" })), 0];
      } else if (gap) this.#block.append(" ");
      this.#words.push(this.#block.appendChild(make("span", { class: "form", "data-at": `${at}` }, tokens[at].form)));
      this.#inBlock += 1;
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
      this.word(at).before(...opening);
      this.word(at).after(...closing);
      this.drawn.set(at, { signature, signs: [...opening, ...closing] });
    }
  }

  /** Give a class to these stretches of words, and take it from all others. @param {string} name @param {[number, number][]} stretches */
  highlight(name, stretches) {
    for (const word of this.classed[name] ?? []) word.classList.remove(name);
    for (const [, last] of stretches) this.#reach(last);
    this.classed[name] = stretches.flatMap(([first, last]) => this.#words.slice(first, last + 1));
    for (const word of this.classed[name]) word.classList.add(name);
  }
}

/** @param {Bracket} bracket @param {(Node | string)[]} content */
function sign({ first, last, colour }, ...content) {
  const element = make("b", { "data-at": `${first}`, "data-last": `${last}` }, ...content);
  element.style.setProperty("--colour", colour);
  return element;
}
