// The chains as buttons. Each keeps its number, colour and key while the value changes under it.

import { make, onClick } from "../dom.js";
import { chainOf } from "./chains.js";

/** @typedef {import("./chains.js").Mention} Mention */
/** @typedef {{number: number, key: string, used: number, mentions: Mention[]}} Chain */

const KEYS = [..."adfghjklqwertyuiopzxcvb"];

/** @param {Chain} chain */
export const colourOf = ({ number }) => `oklch(0.6 0.15 ${(number * 137.5 + 110) % 360})`;
/** @param {Chain} chain */
export const nameOf = ({ key, number }) => key.toUpperCase() || `${number}`;

export class ChainList {
  element = make("div", { class: "chains", role: "group", "aria-label": gettext("Chains") });
  /** @type {Chain[]} */
  all = [];
  #clock = 0;

  /** @param {(mention: Mention) => string} spelled @param {(chain: Chain) => void} choose */
  constructor(spelled, choose) {
    this.spelled = spelled;
    this.choose = choose;
  }

  /** @param {Mention | undefined} mention */
  of(mention) {
    return mention && this.all.find(({ mentions }) => chainOf([mentions], mention));
  }

  /** When the keys run out, the chain that has been idle longest gives its up. @param {Chain} chain */
  touch(chain) {
    chain.used = ++this.#clock;
    if (chain.key) return;
    const keyed = this.all.filter(({ key }) => key).sort((a, b) => a.used - b.used);
    chain.key = KEYS.find((key) => !keyed.some((other) => other.key === key)) ?? keyed[0].key;
    if (keyed[0]?.key === chain.key) keyed[0].key = "";
  }

  /** @param {import("./chains.js").Chains} value */
  show(value) {
    const [known, first] = [new Map(this.all.flatMap((chain) => chain.mentions.map((mention) => [`${mention}`, chain]))), !this.#clock];
    const taken = new Set();
    let numbers = Math.max(0, ...this.all.map(({ number }) => number));
    // Larger chains choose first which of the old ones they go on as.
    const found = new Map(value.toSorted((a, b) => b.length - a.length).map((mentions) => {
      const olds = mentions.flatMap((mention) => known.get(`${mention}`) ?? []).filter((old) => !taken.has(old));
      const old = olds.sort((a, b) => b.used - a.used)[0];
      taken.add(old);
      return [mentions, { ...(old ?? { number: 0, key: "", used: 0 }), mentions }];
    }));
    this.all = value.flatMap((mentions) => found.get(mentions) ?? []);
    const fresh = this.all.filter(({ number }) => !number);
    for (const chain of fresh) chain.number = ++numbers;
    const keyed = first ? fresh.toSorted((a, b) => b.mentions.length - a.mentions.length).slice(0, KEYS.length) : fresh;
    for (const chain of fresh.filter((each) => keyed.includes(each))) this.touch(chain);
    const rows = this.all.toSorted((a, b) => Number(!a.key) - Number(!b.key)).map((chain) => this.#row(chain));
    this.element.replaceChildren(...(rows.length ? rows : [make("p", { class: "hint" }, gettext("A chain is all the mentions of one person or thing. Yours will be listed here."))]));
  }

  /** @param {Chain} chain */
  #row(chain) {
    const { key, number, mentions } = chain;
    const row = make("button", { "data-number": `${number}` }, make(key ? "kbd" : "small", {}, nameOf(chain)), make("bdi", {}, this.spelled(mentions[0])), make("small", {}, `${mentions.length}`));
    row.style.setProperty("--colour", colourOf(chain));
    return onClick(row, () => this.choose(chain));
  }

  /** @param {Chain | undefined} chain */
  highlight(chain) {
    this.element.querySelector("[aria-pressed]")?.removeAttribute("aria-pressed");
    this.element.querySelector(`[data-number="${chain?.number}"]`)?.setAttribute("aria-pressed", "true");
  }
}
