/** @import { EditHistory } from "./history.js" */
/** @import { Draft, Finding } from "./types" */
import { create, element, onButtons } from "../dom.js";
import { clamp, endTimes, LIST_EDITS, MAX_SECONDS, MIN_SECONDS } from "./keyframes.js";

/** The time line of keyframes, with the buttons that edit it. */
export class KeyframeStrip {
  #strip = element("keyframes", HTMLElement);
  #seconds = element("seconds", HTMLInputElement);
  #number = element("selected", HTMLSelectElement);
  /** The length of the time axis, in seconds. */
  #end = 1;
  /** @type {unknown[]} */
  #shown = [];
  #history;
  #buttons;
  #onSelect;

  /**
   * @param {EditHistory} history
   * @param {(index: number) => void} onSelect
   */
  constructor(history, onSelect) {
    this.#history = history;
    this.#onSelect = onSelect;
    this.#buttons = onButtons("edit", (name) => {
      let { selected } = history;
      history.change((draft) => {
        selected = LIST_EDITS[name](draft.keyframes, selected);
      });
      history.select(selected);
    });
    // A short keyframe's block is too narrow for a click.
    this.#number.addEventListener("change", () => onSelect(this.#number.selectedIndex));
    this.#seconds.addEventListener("input", () => {
      const seconds = this.#seconds.valueAsNumber;
      if (seconds > 0 && this.#seconds.validity.valid) this.#retime(history.selected, seconds);
    });
    for (const ending of ["change", "blur"]) {
      this.#seconds.addEventListener(ending, () => {
        history.endGesture();
        this.#shown = [];
      });
    }
  }

  /**
   * @param {Finding[]} findings
   * @param {{time: number, end: number}} preview Its present and its length, which is that of the time axis.
   */
  show(findings, { time, end }) {
    const { draft, selected } = this.#history;
    const ends = endTimes(draft);
    const playing = ends.findIndex((each) => time <= each + 1e-6);
    this.#end = Math.max(end, ends[ends.length - 1]);
    const shown = [draft, selected, findings, playing, this.#end];
    if (shown.every((part, index) => part === this.#shown[index])) return;
    if (draft !== this.#shown[0] || selected !== this.#shown[1]) this.#showControls(draft, selected);
    this.#shown = shown;
    // Blocks are kept and not rebuilt, as one may be in the middle of a drag.
    const blocks = this.#strip.children;
    while (blocks.length > draft.keyframes.length) this.#strip.lastChild?.remove();
    while (blocks.length < draft.keyframes.length) this.#strip.append(this.#buildBlock(blocks.length));
    draft.keyframes.forEach(({ seconds }, index) => {
      const block = /** @type {HTMLElement} */ (blocks[index]);
      const own = findings.filter((finding) => finding.keyframe === index);
      block.style.width = `${(100 * (ends[index] - (ends[index - 1] ?? 0))) / this.#end}%`;
      const notes = own.map((finding) => finding.text.replaceAll("`", ""));
      block.title = [`Keyframe ${index + 1}`, ...notes].join("\n");
      block.classList.toggle("playing", index === playing);
      block.classList.toggle("flagged", own.length > 0);
      block.classList.toggle("faulty", Boolean(own.find((finding) => finding.severity === "error")));
      const [button] = block.children;
      button.textContent = `${index + 1}\n${Number(seconds.toFixed(3))} s`;
      button.ariaPressed = String(index === selected);
    });
  }

  /**
   * @param {Draft} draft
   * @param {number} selected
   */
  #showControls({ keyframes }, selected) {
    const { seconds } = keyframes[selected];
    if (this.#seconds.valueAsNumber !== seconds) this.#seconds.valueAsNumber = seconds;
    if (this.#number.length !== keyframes.length) {
      this.#number.replaceChildren(...keyframes.map((_, index) => new Option(String(index + 1))));
    }
    this.#number.selectedIndex = selected;
    const last = keyframes.length - 1;
    /** @type {Record<string, boolean>} */
    const disabled = { earlier: selected === 0, later: selected === last, delete: last === 0 };
    for (const button of this.#buttons) button.disabled = disabled[button.dataset.edit ?? ""] ?? false;
  }

  /**
   * @param {number} index
   * @param {number} seconds
   */
  #retime(index, seconds) {
    this.#history.change((draft) => Object.assign(draft.keyframes[index], { seconds }), `retime ${index}`);
  }

  /**
   * @param {number} index
   * @returns {HTMLElement}
   */
  #buildBlock(index) {
    const [block, button, handle] = [create("div", ""), create("button", ""), create("span", "", "handle")];
    button.addEventListener("click", () => this.#onSelect(index));
    handle.title = "Drag to retime";
    let grabbed = { x: 0, seconds: 0, secondsPerPixel: 0 };
    handle.addEventListener("pointerdown", ({ pointerId, x }) => {
      const { draft } = this.#history;
      const secondsPerPixel = this.#end / this.#strip.clientWidth;
      grabbed = { x, seconds: draft.keyframes[index].seconds, secondsPerPixel };
      this.#history.select(index);
      handle.setPointerCapture(pointerId);
    });
    handle.addEventListener("pointermove", ({ pointerId, x }) => {
      if (!handle.hasPointerCapture(pointerId)) return;
      const seconds = grabbed.seconds + (x - grabbed.x) * grabbed.secondsPerPixel;
      this.#retime(index, Number(clamp(seconds, { min: MIN_SECONDS, max: MAX_SECONDS }).toFixed(2)));
    });
    handle.addEventListener("lostpointercapture", () => this.#history.endGesture());
    block.append(button, handle);
    return block;
  }
}
