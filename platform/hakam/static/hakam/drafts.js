// Unfinished answers. Each change is kept in the browser at once, and sent when the person pauses.

import { same } from "./dom.js";
import { Kept } from "./kept.js";
import { aside, call, unsaved } from "./server.js";

/** @typedef {{text: string, revision: number, answer: Answer, submitted: boolean}} Input */

const DELAY = 500;

/** @extends {Kept<Input>} */
export class Drafts extends Kept {
  /** Sends the draft that is waiting, if any. */
  flush = () => {};

  /** @param {string} task @param {Set<number>} leaving the assignments on their way to the server @param {(assignment: Assignment, reply: Reply) => void} refused */
  constructor(task, leaving, refused) {
    super(task);
    this.leaving = leaving;
    this.refused = refused;
  }

  /** @param {Assignment} assignment @param {boolean} submitted @returns {Input} */
  keep({ id, item, revision, answer }, submitted) {
    const input = { text: item.text, revision, answer, submitted };
    this.set(id, input);
    return input;
  }

  /** @param {Assignment} assignment */
  save(assignment) {
    const [input, saved] = [this.keep(assignment, false), unsaved()];
    const send = () => {
      clearTimeout(timer);
      if (this.flush === send) this.flush = () => {};
      aside(() => this.#send(assignment, input)).finally(saved);
    };
    const timer = setTimeout(send, DELAY);
    const superseded = this.flush;
    this.flush = send;
    superseded();
  }

  /** @param {Assignment} assignment @param {Input} input */
  async #send(assignment, input) {
    const { id, item } = assignment;
    const submitted = () => assignment.revision !== input.revision || this.leaving.has(id);
    if (assignment.answer !== input.answer || submitted()) return;
    const reply = await call("PUT", `assignments/${id}/draft/`, { revision: input.revision, answer: input.answer, replaces: assignment.onServer, edition: item.edition });
    // A submission may overtake its draft, which the server then turns down.
    if (reply.status !== 204) return submitted() || this.refused(assignment, reply);
    assignment.onServer = input.answer;
    if (same(this.get(id), input)) this.drop(id);
  }
}
