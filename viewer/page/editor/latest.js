/** @import { EditHistory } from "./history.js" */
/** @import { Draft } from "./types" */
import { ask, isReplaced, RETRY_MILLISECONDS, Refusal, sleep } from "../api.js";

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
  /** @type {Draft | null} What `value` or `problem` is about. */
  answered = null;
  #isAsking = false;
  #history;
  #path;
  #delay;

  /**
   * @param {EditHistory} history
   * @param {string} path
   * @param {number} delay How long a draft must stay unchanged first, in milliseconds.
   */
  constructor(history, path, delay) {
    this.#history = history;
    this.#path = path;
    this.#delay = delay;
  }

  /** @returns {boolean} */
  get isCurrent() {
    return this.answered === this.#history.draft;
  }

  /** Asks about the present draft, if that is new. */
  refresh() {
    if (!this.#isAsking && !this.isCurrent) this.#catchUp();
  }

  /** @returns {Promise<void>} */
  async #catchUp() {
    this.#isAsking = true;
    while (this.answered !== this.#history.draft) {
      const { draft } = this.#history;
      if (this.#delay) await sleep(this.#delay);
      if (draft !== this.#history.draft) continue;
      try {
        const body = { draft: this.#history.fileDraft };
        this.value = await ask(this.#path, { body, timeout: TIMEOUT_MILLISECONDS });
        [this.answered, this.problem] = [draft, ""];
      } catch (error) {
        if (error instanceof Refusal && !isReplaced()) [this.answered, this.problem] = [draft, error.message];
        else await sleep(RETRY_MILLISECONDS);
      }
    }
    this.#isAsking = false;
  }
}
