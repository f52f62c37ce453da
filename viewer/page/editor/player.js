/** @import { Preview } from "./types" */
import { drawTicks, element, onKey, write } from "../dom.js";

/** The time in the preview, with the controls that play, slow and scrub it. */
export class PreviewPlayer {
  time = 0;
  end = 0;
  #isPlaying = false;
  /** @type {Preview | null} */
  #preview = null;
  #slider = element("seek", HTMLInputElement);
  #speed = element("speed", HTMLSelectElement);

  constructor() {
    this.#slider.addEventListener("input", () => this.seek(this.#slider.valueAsNumber));
    element("play", HTMLElement).addEventListener("click", () => this.#toggle());
    onKey(" ", (event) => event.repeat || this.#toggle());
    new ResizeObserver(() => this.#drawTicks()).observe(this.#slider);
  }

  /**
   * Pauses at a time.
   * @param {number} time
   */
  seek(time) {
    [this.time, this.#isPlaying] = [time, false];
  }

  /**
   * A new preview plays from its start.
   * @param {Preview} preview
   * @param {number} seconds Of wall time.
   */
  advance(preview, seconds) {
    if (preview !== this.#preview) {
      [this.#preview, this.end, this.time, this.#isPlaying] = [preview, preview.frames.at(-1)?.time ?? 0, 0, true];
      this.#slider.max = String(this.end);
      this.#drawTicks();
    } else if (this.#isPlaying) {
      this.time = Math.min(this.time + seconds * Number(this.#speed.value), this.end);
      this.#isPlaying = this.time < this.end;
    }
    if (Math.abs(this.#slider.valueAsNumber - this.time) > 1e-6) this.#slider.valueAsNumber = this.time;
    write("play", this.#isPlaying ? "Pause" : "Play");
    write("position", `${this.time.toFixed(2)} s`);
  }

  #toggle() {
    this.#isPlaying = !this.#isPlaying;
    if (this.#isPlaying && this.time >= this.end) this.time = 0;
  }

  #drawTicks() {
    if (this.end) drawTicks(this.end, (seconds) => `${Number(seconds.toFixed(1))} s`);
  }
}
