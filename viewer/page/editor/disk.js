/** @import { EditHistory } from "./history.js" */
/** @import { DiskState, FileDraft } from "./types" */
import { ask, isReplaced, Refusal, reasonOf, sleep } from "../api.js";
import { element, explain, reveal, write } from "../dom.js";
import { listConflicts } from "./conflicts.js";

const POLL_MILLISECONDS = 700;
/** The status of a save that has found the file changed. */
const CHANGED = 409;
/** A program that keeps writing the file gets the better of a save after this many attempts. */
const SAVE_ATTEMPTS = 3;

/** Saves the draft, and merges what another program does to the file. */
export class DiskSync {
  isConnected = true;
  /** Why the file cannot be read, if it cannot. */
  #readProblem = "";
  /** Why the last save has failed, if it has. */
  #saveProblem = "";
  /** @type {DiskState | null} The file while it is removed, empty or has a mistake. */
  #unusable = null;
  /** Reads and saves take turns, so that none sees the file as it was before another. */
  #turn = Promise.resolve();
  #shown = "";
  #history;

  /** @param {EditHistory} history */
  constructor(history) {
    this.#history = history;
    element("take-theirs", HTMLElement).addEventListener("click", () => history.resolve("theirs"));
    element("keep-mine", HTMLElement).addEventListener("click", () => {
      history.resolve("mine");
      if (this.#unusable?.error) this.save(this.#unusable.text);
    });
    this.#watch();
  }

  /** @returns {string} */
  get problem() {
    return this.#saveProblem || this.#readProblem;
  }

  /** @returns {boolean} */
  get isSaved() {
    return !this.#history.isDirty && !this.#unusable;
  }

  /** @param {string | null} [mistaken] A text with a mistake that the user has chosen to overwrite. */
  save(mistaken) {
    this.#turn = this.#turn.then(async () => {
      try {
        this.#saveProblem = "";
        await this.#save(mistaken);
      } catch (error) {
        const advice = error instanceof Refusal ? "" : ". Save again when it is back";
        this.#saveProblem = `Not saved: ${reasonOf(error)}${advice}`;
      }
    });
  }

  /**
   * @param {string | null | undefined} mistaken
   * @returns {Promise<void>}
   */
  async #save(mistaken) {
    for (let attempt = 1; ; attempt++) {
      await this.#read();
      const [history, unusable] = [this.#history, this.#unusable];
      if (history.conflicts.length || (unusable?.error && unusable.text !== mistaken)) {
        throw new Refusal(CHANGED, "the file has changed on disk");
      }
      const draft = history.fileDraft;
      try {
        /** @type {{draft: FileDraft}} */
        const saved = await ask("save", { body: { draft, expected: unusable ? unusable.text : draft.base } });
        history.markSaved(saved.draft, draft);
        this.#unusable = null;
        return;
      } catch (error) {
        if (!(error instanceof Refusal && error.status === CHANGED) || attempt === SAVE_ATTEMPTS) throw error;
      }
    }
  }

  /** @returns {Promise<never>} */
  async #watch() {
    for (;;) {
      this.#turn = this.#turn.then(() => this.#read());
      await this.#turn;
      await sleep(POLL_MILLISECONDS);
    }
  }

  /** @returns {Promise<void>} */
  async #read() {
    try {
      /** @type {DiskState} */
      const disk = await ask("file");
      // Text editors empty a file for a moment as they write it, which deletes no keyframe.
      this.#unusable = disk.draft && disk.text?.trim() ? null : disk;
      if (!this.#unusable && disk.draft && disk.text !== this.#history.saved.text) this.#history.absorb(disk.draft);
      [this.isConnected, this.#readProblem] = [true, ""];
    } catch (error) {
      this.isConnected = error instanceof Refusal;
      this.#readProblem = this.isConnected && !isReplaced() ? reasonOf(error) : "";
    }
  }

  show() {
    const mistake = this.#unusable?.error;
    const conflicts = mistake ? [] : this.#history.conflicts;
    const shown = JSON.stringify([mistake, conflicts]);
    if (shown === this.#shown) return;
    this.#shown = shown;
    const isOpen = Boolean(mistake) || conflicts.length > 0;
    if (!isOpen) this.#saveProblem = "";
    const changed = "Another program has changed";
    explain(
      "conflict-text",
      mistake ? `${changed} the file, and it has a mistake: ${mistake}` : `${changed} the same values:`,
    );
    element("conflict-list", HTMLElement).replaceChildren(listConflicts(conflicts, "in the file"));
    write("keep-mine", mistake ? "Overwrite it, and lose those changes" : "Keep mine");
    reveal("take-theirs", !mistake);
    reveal("conflict", isOpen);
  }
}
