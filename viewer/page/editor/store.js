/** @import { Draft, EditState, FileDraft } from "./types" */
import { saveAlike } from "./compare.js";
import { newId } from "./identify.js";

const VERSION = 2;
/** Browsers store a few megabytes, so fewer steps outlive a reload. */
const STORED_STEPS = 20;
/** A tab that is closing or reloading has let go of its entry after this many milliseconds. */
const RELEASE_MILLISECONDS = 500;

/** @typedef {{version: number, entry: string, storedAt: number, state: EditState}} Stored */

/**
 * Keeps a tab's edits in the browser. Each tab with unsaved work has an entry of its own, and holds
 * that entry's lock. A tab without such work takes over an entry whose tab has been closed.
 */
export class EditStore {
  /** Whether the browser has refused to store the last change. */
  hasFailed = false;
  /** Whether yet another closed tab has left unsaved work. */
  hasMoreLeft = false;
  #entry = "";
  #path;

  /** @param {string} path The file's. */
  constructor(path) {
    this.#path = path;
  }

  /** @returns {Promise<EditState | undefined>} */
  async open() {
    const own = read(() => sessionStorage.getItem(this.#path), this.#path);
    const left = own && hasWork(own.state) ? [] : this.#entries().sort((a, b) => b.storedAt - a.storedAt);
    for (const [index, { entry, state }] of left.entries()) {
      if (!(await claim(entry))) continue;
      const held = (await navigator.locks.query()).held?.map((lock) => lock.name);
      [this.#entry, this.hasMoreLeft] = [entry, left.slice(index).some((other) => !held?.includes(other.entry))];
      this.write(state);
      return state;
    }
    // A duplicated tab has a copy of its original's session, but cannot have its entry.
    if (own && (await claim(own.entry))) this.#entry = own.entry;
    else {
      this.#entry = `${this.#path}\n${newId()}`;
      await claim(this.#entry);
    }
    if (own) this.write(own.state);
    return own?.state;
  }

  /** @param {EditState} whole */
  write(whole) {
    const state = { ...whole, past: whole.past.slice(-STORED_STEPS), future: whole.future.slice(-STORED_STEPS) };
    const text = JSON.stringify({ version: VERSION, entry: this.#entry, storedAt: Date.now(), state });
    try {
      sessionStorage.setItem(this.#path, text);
      if (hasWork(state)) localStorage.setItem(this.#entry, text);
      else localStorage.removeItem(this.#entry);
      this.hasFailed = false;
    } catch {
      this.hasFailed = true;
    }
  }

  /** @returns {Stored[]} Those of this file that hold work. */
  #entries() {
    try {
      const keys = Object.keys(localStorage).filter((key) => `${key}\n`.startsWith(`${this.#path}\n`));
      return keys.flatMap((key) => read(() => localStorage.getItem(key), key) ?? []).filter((it) => hasWork(it.state));
    } catch {
      return [];
    }
  }
}

/**
 * @param {EditState} state
 * @returns {boolean}
 */
function hasWork({ present, saved, offers }) {
  return !saveAlike(present.draft, saved.draft) || offers.some((offer) => !offer.isUsed);
}

/**
 * Takes an entry's lock for as long as this page lives, unless another page has it.
 * @param {string} entry
 * @returns {Promise<boolean>}
 */
async function claim(entry) {
  /** @type {(options: LockOptions) => Promise<boolean>} */
  const attempt = (options) =>
    new Promise((resolve) => {
      const hold = (/** @type {Lock | null} */ lock) => {
        resolve(Boolean(lock));
        return lock && new Promise(() => {});
      };
      navigator.locks.request(entry, options, hold).catch(() => resolve(false));
    });
  return (await attempt({ ifAvailable: true })) || attempt({ signal: AbortSignal.timeout(RELEASE_MILLISECONDS) });
}

/**
 * @param {() => string | null} get It throws if the browser allows no storage.
 * @param {string} key
 * @returns {Stored | null}
 */
function read(get, key) {
  try {
    const stored = JSON.parse(get() ?? "{}");
    if (stored.version === VERSION) return stored;
    return stored.present ? { version: VERSION, entry: key, storedAt: 0, state: fromVersion1(stored) } : null;
  } catch {
    return null;
  }
}

/**
 * Version 1 has no number. Its drafts each have a text, and keyframes their places in that as `origin`.
 * @typedef {Pick<FileDraft, "approach" | "keyframes">} FirstDraft
 * @param {{present: {draft: FirstDraft, selected: number}, saved: {draft: FirstDraft | null}}} stored
 * @returns {EditState}
 */
function fromVersion1({ present, saved }) {
  /** @type {(draft: FirstDraft) => Draft} */
  const convert = ({ approach, keyframes }) => {
    const origins = keyframes.map(({ origin }) => origin);
    const converted = origins.map((origin, index) => {
      const copies = origins.slice(0, index).filter((earlier) => earlier === origin).length;
      const { seconds, angles } = keyframes[index];
      return { id: `${origin} ${copies}`, text: "", gains: {}, seconds, angles };
    });
    return { settings: {}, approach, keyframes: converted };
  };
  // Its saved text is left out, so the file counts as changed and supplies all that is missing here.
  const draft = saved.draft ? convert(saved.draft) : { settings: {}, approach: null, keyframes: [] };
  const step = { draft: convert(present.draft), selected: present.selected };
  return { present: step, past: [], future: [], saved: { text: "", draft }, offers: [] };
}
