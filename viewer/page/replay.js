/** @import { Feed, Frame, Moment, Recording } from "./types" */

/** So memory stays flat, however long the match. */
const KEPT_CHUNKS = 6;
/** Frames' times have two decimals. */
const EPSILON = 1e-3;

/**
 * A recording, of which it holds only the chunks round the present.
 * @implements {Feed}
 */
export class ReplayFeed {
  paused = false;
  speed = 1;
  notice = "";
  time = 0;
  /** @type {Map<number, Frame[] | null>} */
  #chunks = new Map();

  /** @param {Recording} recording */
  constructor(recording) {
    this.recording = recording;
  }

  /** @param {number} time */
  seek(time) {
    this.time = Math.min(Math.max(time, 0), this.recording.end);
    this.#moment(); // Its chunk is fetched now, and not at the next picture.
  }

  /**
   * Pauses on the next or the previous frame.
   * @param {1 | -1} direction
   */
  step(direction) {
    this.paused = true;
    const moment = this.#moment();
    if (!moment) return;
    const interval = moment.next.time - moment.frame.time || 0.04;
    this.seek(moment.frame.time + direction * interval);
  }

  /**
   * @param {number} seconds
   * @returns {Moment | null}
   */
  advance(seconds) {
    if (!this.paused && this.#moment()) this.seek(this.time + seconds * this.speed);
    return this.#moment();
  }

  /** @returns {Moment | null} */
  #moment() {
    const index = Math.max(
      0,
      this.recording.starts.findLastIndex((start) => start <= this.time + EPSILON),
    );
    const [frames, later] = [this.#chunk(index), this.#chunk(index + 1)];
    if (!frames) return null;
    const place = Math.max(
      0,
      frames.findLastIndex((frame) => frame.time <= this.time + EPSILON),
    );
    const frame = frames[place];
    const next = frames[place + 1] ?? later?.[0] ?? frame;
    return { frame, next, share: next === frame ? 0 : (this.time - frame.time) / (next.time - frame.time) };
  }

  /**
   * Nothing until it has been fetched.
   * @param {number} index
   * @returns {Frame[] | null}
   */
  #chunk(index) {
    if (index >= this.recording.starts.length) return null;
    if (!this.#chunks.has(index)) this.#fetch(index);
    const frames = this.#chunks.get(index) ?? null;
    // A map keeps its order, so the first is the one that was used longest ago.
    this.#chunks.delete(index);
    this.#chunks.set(index, frames);
    for (const old of [...this.#chunks.keys()].slice(0, -KEPT_CHUNKS)) this.#chunks.delete(old);
    return frames;
  }

  /**
   * @param {number} index
   * @returns {Promise<void>}
   */
  async #fetch(index) {
    try {
      const lines = (await (await fetch(`api/chunk/${index}`)).text()).trimEnd().split("\n");
      if (this.#chunks.has(index))
        this.#chunks.set(
          index,
          lines.map((line) => JSON.parse(line)),
        );
      this.notice = "";
    } catch {
      this.notice = `The recording cannot be read at ${this.recording.starts[index]} s`;
    }
  }
}
