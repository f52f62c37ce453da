/** @import { Draft } from "./types" */

const MAX_UNDO_STEPS = 200;
/** Browsers store a few megabytes, so fewer steps outlive a reload. */
const STORED_STEPS = 20;

/** @typedef {{draft: Draft, selected: number}} Step */

/**
 * @typedef {object} StoredState
 * @property {Step} present
 * @property {Step[]} past
 * @property {Step[]} future
 * @property {{text: string | null, draft: Draft | null}} saved The file as we last read or wrote it.
 */

/**
 * @param {Draft | null} a
 * @param {Draft | null} b
 * @returns {boolean}
 */
export function areEqual(a, b) {
  return a === b || JSON.stringify(a) === JSON.stringify(b);
}

/** The draft with its undo history. Every change is stored in the browser, and outlives a reload. */
export class EditHistory {
  /** Whether the browser has refused to store the last change. */
  isUnstored = false;
  /** @type {string | null} The changes of one gesture, such as a drag, are undone as one. */
  #gesture = null;
  #key;
  #state;

  /**
   * @param {string} key The file's path.
   * @param {StoredState} state
   */
  constructor(key, state) {
    this.#key = key;
    this.#state = state;
  }

  /**
   * This tab's own state comes first, as two tabs may edit one file.
   * @param {string} key
   * @returns {StoredState | null}
   */
  static stored(key) {
    return JSON.parse(sessionStorage.getItem(key) ?? localStorage.getItem(key) ?? "null");
  }

  /** @returns {Draft} It is never changed in place. */
  get draft() {
    return this.#state.present.draft;
  }

  /** @returns {number} The index of the keyframe that is being edited. */
  get selected() {
    return Math.min(this.#state.present.selected, this.draft.keyframes.length - 1);
  }

  /** @returns {string | null} */
  get savedText() {
    return this.#state.saved.text;
  }

  /** @returns {boolean} */
  get isDirty() {
    return !areEqual(this.draft, this.#state.saved.draft);
  }

  /** @returns {boolean} */
  get canUndo() {
    return this.#state.past.length > 0;
  }

  /** @returns {boolean} */
  get canRedo() {
    return this.#state.future.length > 0;
  }

  /** @param {number} selected */
  select(selected) {
    this.#state.present = { draft: this.draft, selected };
    this.endGesture();
    this.#store();
  }

  /**
   * @param {(draft: Draft) => unknown} edit Changes a copy of the draft.
   * @param {string | null} [gesture]
   */
  change(edit, gesture = null) {
    const draft = structuredClone(this.draft);
    edit(draft);
    this.replace(draft, gesture);
  }

  /**
   * @param {Draft} draft
   * @param {string | null} [gesture]
   */
  replace(draft, gesture = null) {
    if (areEqual(draft, this.draft)) return;
    const state = this.#state;
    if (!gesture || gesture !== this.#gesture) state.past = [...state.past, state.present].slice(-MAX_UNDO_STEPS);
    [state.present, state.future, this.#gesture] = [{ draft, selected: this.selected }, [], gesture];
    this.#store();
  }

  endGesture() {
    this.#gesture = null;
  }

  undo() {
    this.#travel(this.#state.past, this.#state.future);
  }

  redo() {
    this.#travel(this.#state.future, this.#state.past);
  }

  /**
   * @param {string | null} text What the file holds.
   * @param {Draft | null} draft The same as a draft.
   */
  markSaved(text, draft) {
    this.#state.saved = { text, draft };
    this.#store();
  }

  /**
   * @param {Step[]} from
   * @param {Step[]} to
   */
  #travel(from, to) {
    const step = from.pop();
    if (!step) return;
    to.push(this.#state.present);
    this.#state.present = step;
    this.endGesture();
    this.#store();
  }

  #store() {
    const { past, future } = this.#state;
    const text = JSON.stringify({
      ...this.#state,
      past: past.slice(-STORED_STEPS),
      future: future.slice(-STORED_STEPS),
    });
    try {
      for (const storage of [sessionStorage, localStorage]) storage.setItem(this.#key, text);
      this.isUnstored = false;
    } catch {
      this.isUnstored = true;
    }
  }
}
