/** @import { EditStore } from "./store.js" */
/** @import { Conflict, Draft, EditState, FileDraft, Offer, Step } from "./types" */
import { areEqual, saveAlike, valuesOf } from "./compare.js";
import { identify, withIds } from "./identify.js";
import { merge } from "./merge.js";

const MAX_UNDO_STEPS = 200;

/**
 * The draft with its undo history. Every change is stored in the browser, and outlives a reload.
 *
 * Another program's change is no step of it. That is merged into all steps, so no undo takes it back.
 */
export class EditHistory {
  /** @type {string | null} The changes of one gesture, such as a drag, are undone as one. */
  #gesture = null;
  #store;
  #state;

  /**
   * @param {EditStore} store
   * @param {EditState} state
   */
  constructor(store, state) {
    this.#store = store;
    this.#state = state;
  }

  /**
   * @param {EditStore} store
   * @param {FileDraft} file
   * @returns {EditHistory}
   */
  static of(store, file) {
    const draft = withIds(file);
    const saved = { text: file.base, draft };
    return new EditHistory(store, { present: { draft, selected: 0 }, past: [], future: [], saved, offers: [] });
  }

  /** @returns {Draft} It is never changed in place. */
  get draft() {
    return this.#state.present.draft;
  }

  /** @returns {FileDraft} The draft as edits of the file's text. */
  get fileDraft() {
    const { text, draft: saved } = this.#state.saved;
    const origins = new Map(saved.keyframes.map(({ id }, index) => [id, index]));
    const keyframes = this.draft.keyframes.map((keyframe) => ({ ...keyframe, origin: origins.get(keyframe.id) }));
    return { ...this.draft, base: text, keyframes };
  }

  /** @returns {number} The index of the keyframe that is being edited. */
  get selected() {
    return Math.min(this.#state.present.selected, this.draft.keyframes.length - 1);
  }

  /** @returns {{text: string, draft: Draft}} The file as we have last read or written it. */
  get saved() {
    return this.#state.saved;
  }

  /** @returns {boolean} */
  get isDirty() {
    return !saveAlike(this.draft, this.saved.draft);
  }

  /** @returns {Conflict[]} The values that both we and another program have changed. The draft has ours. */
  get conflicts() {
    const { draft, disputed } = this.#state.present;
    return disputed ? merge(disputed, draft, this.saved.draft, "mine").conflicts : [];
  }

  /** @returns {boolean} */
  get canUndo() {
    return this.#state.past.length > 0;
  }

  /** @returns {boolean} */
  get canRedo() {
    return this.#state.future.length > 0;
  }

  /** @returns {Offer[]} The results of tuning, which are stored with the edits. */
  get offers() {
    return this.#state.offers;
  }

  set offers(offers) {
    this.#update({ offers });
  }

  /** @param {number} selected */
  select(selected) {
    this.endGesture();
    this.#update({ present: { ...this.#state.present, selected } });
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
    if (saveAlike(draft, this.draft)) return;
    const disputed = this.conflicts.length ? this.#state.present.disputed : undefined;
    this.#push({ draft, selected: this.selected, disputed }, gesture);
  }

  /**
   * Settles the conflicts, as a step that can be undone.
   * @param {"mine" | "theirs"} winner
   */
  resolve(winner) {
    const { draft, selected, disputed } = this.#state.present;
    if (disputed) this.#push({ draft: merge(disputed, draft, this.saved.draft, winner).draft, selected }, null);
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
   * @param {FileDraft} file What the file holds now.
   * @param {Draft} draft The draft that it has been saved from.
   */
  markSaved(file, { keyframes }) {
    const { draft, selected } = this.#state.present;
    const ids = keyframes.map(({ id }) => id);
    this.#update({ present: { draft, selected }, saved: { text: file.base, draft: withIds(file, ids) } });
  }

  /**
   * Merges what another program has made of the file into every step.
   * @param {FileDraft} file
   */
  absorb(file) {
    const [base, theirs] = [this.saved.draft, withIds(file, this.#idsOf(file))];
    /** @type {(step: Step) => Step} */
    const rebase = (step) => {
      const { draft, conflicts } = merge(base, step.draft, theirs, "mine");
      const selected = draft.keyframes.findIndex(({ id }) => id === step.draft.keyframes[step.selected]?.id);
      const disputed = step.disputed ?? (conflicts.length ? base : undefined);
      return { draft, selected: selected < 0 ? step.selected : selected, disputed };
    };
    const { present, past, future } = this.#state;
    const saved = { text: file.base, draft: theirs };
    this.#update({ present: rebase(present), past: past.map(rebase), future: future.map(rebase), saved });
  }

  /**
   * @param {FileDraft} file
   * @returns {(string | undefined)[]}
   */
  #idsOf({ keyframes }) {
    const known = this.saved.draft.keyframes;
    const added = this.draft.keyframes.filter((keyframe) => known.every(({ id }) => id !== keyframe.id));
    return identify(known, keyframes).map((id, index) => {
      // The file has our new keyframes too if the answer to a save was lost.
      const twin = id ? -1 : added.findIndex((ours) => areEqual(valuesOf(ours), valuesOf(keyframes[index])));
      return twin < 0 ? id : added.splice(twin, 1)[0].id;
    });
  }

  /**
   * @param {Step} step
   * @param {string | null} gesture
   */
  #push(step, gesture) {
    const { past, present } = this.#state;
    const isNew = !gesture || gesture !== this.#gesture;
    this.#gesture = gesture;
    this.#update({ present: step, past: isNew ? [...past, present].slice(-MAX_UNDO_STEPS) : past, future: [] });
  }

  /**
   * @param {Step[]} from
   * @param {Step[]} to
   */
  #travel(from, to) {
    const present = from.pop();
    if (!present) return;
    to.push(this.#state.present);
    this.endGesture();
    this.#update({ present });
  }

  /** @param {Partial<EditState>} change */
  #update(change) {
    this.#store.write(Object.assign(this.#state, change));
  }
}
