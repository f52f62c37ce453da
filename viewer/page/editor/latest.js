/** @import { Draft } from "./types" */
import { ask, RETRY_MILLISECONDS, Refusal, sleep } from "../api.js";

const TIMEOUT_MILLISECONDS = 60000;

/**
 * The server's answer for the latest draft. One request runs at a time, and skips the drafts between.
 * @template T
 */
export class LatestAnswer {
  /** @type {T | null} */
  value = null;
  /** Why the server has refused the latest draft, if it has. */
  problem = "";
  /** @type {{draft: Draft, start: string} | null} What `value` or `problem` is about. */
  answered = null;
  /** @type {{draft: Draft, start: string} | null} */
  #wanted = null;
  #isAsking = false;
  #path;
  #delay;

  /**
   * @param {string} path
   * @param {number} delay How long a draft must stay unchanged first, in milliseconds.
   */
  constructor(path, delay) {
    this.#path = path;
    this.#delay = delay;
  }

  /** @returns {boolean} */
  get isCurrent() {
    return this.answered === this.#wanted;
  }

  /**
   * @param {Draft} draft
   * @param {string} start
   */
  want(draft, start) {
    if (draft === this.#wanted?.draft && start === this.#wanted.start) return;
    this.#wanted = { draft, start };
    if (!this.#isAsking) this.#catchUp();
  }

  /** @returns {Promise<void>} */
  async #catchUp() {
    this.#isAsking = true;
    while (this.#wanted && !this.isCurrent) {
      const body = this.#wanted;
      if (this.#delay) await sleep(this.#delay);
      if (body !== this.#wanted) continue;
      try {
        this.value = await ask(this.#path, { body, timeout: TIMEOUT_MILLISECONDS });
        [this.answered, this.problem] = [body, ""];
      } catch (error) {
        if (error instanceof Refusal) [this.answered, this.problem] = [body, error.message];
        else await sleep(RETRY_MILLISECONDS);
      }
    }
    this.#isAsking = false;
  }
}
