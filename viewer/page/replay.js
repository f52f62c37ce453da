/** @import { Chunks, Feed, Frame, Moment, Notice } from "./types" */
import { RETRY_MILLISECONDS, request, sleep } from "./api.js";
import { formatTime } from "./dom.js";

/** So memory stays flat, however long the match. */
const KEPT_CHUNKS = 6;
/** Frames' times have two decimals. */
const EPSILON = 1e-3;
/** A chunk that arrives unreadable this many times is damaged. */
const MAX_READ_ATTEMPTS = 3;
const CHUNK_TIMEOUT_MILLISECONDS = 20000;
const DAMAGE_NOTICE_MILLISECONDS = 8000;

/**
 * A recording, of which only the chunks near the present are loaded.
 * @implements {Feed}
 */
export class ReplayFeed {
  paused = false;
  speed = 1;
  time = 0;
  /** @type {Map<number, {frames: Frame[] | null, hasFailed: boolean}>} The least recently used is first. */
  #loaded = new Map();
  #damageNotice = { text: "", until: 0 };
  #damaged;

  /** @param {Chunks} chunks */
  constructor(chunks) {
    this.chunks = chunks;
    this.#damaged = new Set(chunks.damaged);
  }

  /** @returns {boolean} */
  get isAtEnd() {
    return this.time > this.chunks.end - EPSILON;
  }

  /** @returns {boolean} Whether the last attempt to load the present chunk has failed. */
  get isStuck() {
    return this.#loaded.get(this.#index())?.hasFailed ?? false;
  }

  /** @returns {Notice | null} */
  get notice() {
    if (this.isStuck) {
      return { text: `The recording cannot be loaded at ${formatTime(this.time)}; trying again`, tone: "failure" };
    }
    if (performance.now() < this.#damageNotice.until) return { text: this.#damageNotice.text, tone: "warning" };
    if (!this.isAtEnd) return null;
    const { flaws = [] } = this.chunks;
    return flaws.length
      ? { text: `End of the recording. It is not the whole game: ${flaws.join("; ")}`, tone: "warning" }
      : { text: "End of the recording", tone: "done" };
  }

  togglePause() {
    this.paused = !this.paused;
    if (!this.paused && this.isAtEnd) this.seek(0);
  }

  /** @param {number} speed */
  setSpeed(speed) {
    this.speed = speed;
  }

  /** @param {number} time */
  seek(time) {
    this.time = Math.min(Math.max(time, this.chunks.starts[0]), this.chunks.end);
    this.#moment(); // Starts loading its chunk now.
  }

  /**
   * Starts to load all from now until a time that is a few chunks ahead.
   * @param {number} until
   */
  preload(until) {
    const [first, { starts }] = [this.#index(), this.chunks];
    for (let index = first; index < first + KEPT_CHUNKS && starts[index] <= until; index++) this.#frames(index);
  }

  /**
   * Pauses on the next or the previous frame.
   * @param {1 | -1} direction
   */
  step(direction) {
    this.paused = true;
    const frames = this.#frames(this.#index());
    const interval = frames && frames.length > 1 ? frames[1].time - frames[0].time : 0.04;
    this.seek((this.#moment()?.frame.time ?? this.time) + direction * interval);
  }

  /**
   * @param {number} seconds
   * @returns {Moment | null}
   */
  advance(seconds) {
    if (!this.paused && this.#moment()) this.seek(this.time + seconds * this.speed);
    this.#skipDamage();
    this.paused ||= this.isAtEnd;
    return this.#moment();
  }

  #skipDamage() {
    const { starts, end } = this.chunks;
    const first = this.#index();
    if (!this.#damaged.has(first) || this.isAtEnd) return;
    let after = first;
    while (this.#damaged.has(after)) after++;
    this.seek(starts[after] ?? end);
    this.#damageNotice = {
      text: `The recording is damaged from ${formatTime(starts[first])} to ${formatTime(this.time)}; skipped`,
      until: performance.now() + DAMAGE_NOTICE_MILLISECONDS,
    };
  }

  /** @returns {number} That of the present chunk. */
  #index() {
    const index = this.chunks.starts.findLastIndex((start) => start <= this.time + EPSILON);
    return Math.max(index, 0);
  }

  /** @returns {Moment | null} */
  #moment() {
    const index = this.#index();
    const [frames, later] = [this.#frames(index), this.#frames(index + 1)];
    if (!frames) return null;
    const found = frames.findLastIndex((frame) => frame.time <= this.time + EPSILON);
    const place = Math.max(found, 0);
    const frame = frames[place];
    const next = frames[place + 1] ?? later?.[0] ?? frame;
    return { frame, next, share: next === frame ? 0 : (this.time - frame.time) / (next.time - frame.time) };
  }

  /**
   * Null until the chunk has been loaded.
   * @param {number} index
   * @returns {Frame[] | null}
   */
  #frames(index) {
    if (index >= this.chunks.starts.length || this.#damaged.has(index)) return null;
    const known = this.#loaded.get(index);
    const chunk = known ?? { frames: null, hasFailed: false };
    this.#loaded.delete(index);
    this.#loaded.set(index, chunk);
    for (const old of [...this.#loaded.keys()].slice(0, -KEPT_CHUNKS)) this.#loaded.delete(old);
    if (!known) this.#load(index, chunk);
    return chunk.frames;
  }

  /**
   * Tries for as long as the chunk is wanted.
   * @param {number} index
   * @param {{frames: Frame[] | null, hasFailed: boolean}} chunk
   * @returns {Promise<void>}
   */
  async #load(index, chunk) {
    let unreadable = 0;
    while (this.#loaded.get(index) === chunk) {
      const path = `chunk/${this.chunks.first + index}`;
      const response = await request(path, { timeout: CHUNK_TIMEOUT_MILLISECONDS }).catch(() => null);
      chunk.frames =
        (await response
          ?.text()
          .then(parseLines)
          .catch(() => null)) ?? null;
      chunk.hasFailed = !chunk.frames;
      if (chunk.frames) return;
      if (response && ++unreadable === MAX_READ_ATTEMPTS) {
        this.#damaged.add(index);
        this.#loaded.delete(index);
      }
      await sleep(RETRY_MILLISECONDS);
    }
  }
}

/**
 * @param {string} text
 * @returns {Frame[]}
 */
function parseLines(text) {
  const lines = text.trimEnd().split("\n");
  return lines.map((line) => JSON.parse(line));
}
