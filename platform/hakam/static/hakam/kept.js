// Input that the server has not acknowledged. It stays in the browser, so that it survives a reload.

import { setup } from "./server.js";

/** @template Entry */
export class Kept {
  /** @param {string} name */
  constructor(name) {
    this.prefix = `hakam:${setup.project}:${setup.member}:${name}:`;
  }

  /** @param {number} id @returns {Entry | null} */
  get(id) {
    return JSON.parse(localStorage.getItem(this.prefix + id) ?? "null");
  }

  /** @param {number} id @param {Entry} entry */
  set(id, entry) {
    try {
      localStorage.setItem(this.prefix + id, JSON.stringify(entry));
    } catch {
      // A full store must not stop the save to the server.
    }
  }

  /** @param {number} id */
  drop(id) {
    localStorage.removeItem(this.prefix + id);
  }

  ids() {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(this.prefix));
    return keys.map((key) => Number(key.slice(this.prefix.length))).sort((a, b) => a - b);
  }
}
