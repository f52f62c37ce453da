/** @import { EditHistory } from "./history.js" */
/** @import { DiskState } from "./types" */
import { ask, Refusal, reasonOf, sleep } from "../api.js";
import { element, reveal, write } from "../dom.js";

const POLL_MILLISECONDS = 700;

/** Saves the draft, and notices what another program does to the file. */
export class DiskSync {
  isConnected = true;
  /** Why the last save failed, if it did. */
  problem = "";
  /** @type {DiskState | null} A change on disk that the user has yet to decide on. */
  #conflict = null;
  /** A poll that overlaps a save may be out of date. */
  #saves = { started: 0, ended: 0 };
  #history;

  /** @param {EditHistory} history */
  constructor(history) {
    this.#history = history;
    element("take-theirs", HTMLElement).addEventListener("click", () => this.#conflict && this.#load(this.#conflict));
    element("keep-mine", HTMLElement).addEventListener("click", () => this.save(this.#conflict?.text));
    this.#watch();
  }

  /**
   * @param {string | null} [expected] The file's text that may be overwritten.
   * @returns {Promise<void>}
   */
  async save(expected = this.#history.savedText) {
    const { draft } = this.#history;
    this.#saves.started++;
    try {
      /** @type {{text: string}} */
      const { text } = await ask("save", { body: { draft, expected } });
      this.#history.markSaved(text, draft);
      this.#setConflict(null);
    } catch (error) {
      const advice = error instanceof Refusal ? "" : ". Save again when it is back";
      this.problem = `Not saved: ${reasonOf(error)}${advice}`;
    }
    this.#saves.ended++;
  }

  /** @returns {Promise<never>} */
  async #watch() {
    for (;;) {
      const { ended } = this.#saves;
      try {
        /** @type {DiskState} */
        const disk = await ask("file");
        this.isConnected = true;
        if (this.#saves.started === ended) this.#compare(disk);
      } catch (error) {
        this.isConnected = error instanceof Refusal;
        if (this.isConnected) this.problem = reasonOf(error);
      }
      await sleep(POLL_MILLISECONDS);
    }
  }

  /** @param {DiskState} disk */
  #compare(disk) {
    if (disk.text === this.#history.savedText) {
      if (this.#conflict) this.#setConflict(null);
    } else if (disk.text === null) this.#history.markSaved(null, null);
    else if (disk.draft && !this.#history.isDirty) this.#load(disk);
    else if (disk.text !== this.#conflict?.text) this.#setConflict(disk);
  }

  /** @param {DiskState} disk */
  #load({ text, draft }) {
    if (!draft) return;
    this.#history.replace(draft);
    this.#history.markSaved(text, draft);
    this.#setConflict(null);
  }

  /** @param {DiskState | null} disk */
  #setConflict(disk) {
    this.#conflict = disk;
    if (!disk) this.problem = "";
    const mistake = disk?.error ? `, and has a mistake: ${disk.error}` : ".";
    write("conflict-text", `Another program has changed the file${mistake}`);
    reveal("take-theirs", Boolean(disk?.draft));
    reveal("conflict", Boolean(disk));
  }
}
