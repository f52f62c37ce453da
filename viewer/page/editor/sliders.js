/** @import { Joint } from "./keyframes.js" */
/** @import { DraftKeyframe } from "./types" */
import { create, element } from "../dom.js";
import { namedAngle } from "./keyframes.js";

/**
 * @typedef {object} SliderEdits
 * @property {(joint: Joint, degrees: number) => void} set
 * @property {(joint: Joint) => void} clear
 * @property {() => void} end Of a drag, or of typing.
 */

/** A slider and a number field for every joint, limb by limb. */
export class Sliders {
  /** @type {{joint: Joint, row: HTMLElement, inputs: HTMLInputElement[]}[]} */
  #rows = [];
  /**
   * A field that is being typed into keeps its text, until anything else changes what it stands for.
   * @type {{input: HTMLInputElement, keyframe?: string, angle?: number} | null}
   */
  #typing = null;

  /**
   * @param {Joint[]} joints
   * @param {SliderEdits} edits
   */
  constructor(joints, edits) {
    for (const limb of new Set(joints.map((joint) => joint.limb))) {
      const rows = joints.filter((joint) => joint.limb === limb).map((joint) => this.#buildRow(joint, edits));
      const group = element("sliders", HTMLElement).appendChild(create("div", ""));
      group.append(create("h2", limb), ...rows);
    }
  }

  /**
   * @param {Joint} joint
   * @param {SliderEdits} edits
   * @returns {HTMLElement}
   */
  #buildRow(joint, edits) {
    const { min, max } = joint.hinge;
    const inputs = ["range", "number"].map((type) => {
      const step = type === "range" ? 1 : "any";
      const input = Object.assign(create("input", ""), { type, min, max, step, ariaLabel: joint.name });
      input.addEventListener("input", () => {
        this.#typing = type === "number" ? { input } : null;
        if (Number.isFinite(input.valueAsNumber)) edits.set(joint, input.valueAsNumber);
      });
      // Typing the same value again fires no `change`.
      for (const ending of ["change", "blur"]) {
        input.addEventListener(ending, () => {
          this.#typing = null;
          edits.end();
        });
      }
      return input;
    });
    const clear = Object.assign(create("button", "\u00d7"), { title: "Leave this joint where it is" });
    clear.addEventListener("click", () => edits.clear(joint));
    const row = create("div", "", "joint");
    row.dataset.joint = joint.name;
    row.append(create("span", joint.kind), ...inputs, clear);
    this.#rows.push({ joint, row, inputs });
    return row;
  }

  /**
   * @param {DraftKeyframe} keyframe
   * @param {number[]} pose All angles at its end.
   */
  show(keyframe, pose) {
    for (const { joint, row, inputs } of this.#rows) {
      const named = namedAngle(keyframe, joint);
      const angle = Number((named ?? pose[joint.hinge.index]).toFixed(1));
      row.classList.toggle("held", named === undefined);
      if (this.#typing && inputs.includes(this.#typing.input)) {
        const typed = { keyframe: keyframe.id, angle: named, ...this.#typing };
        this.#typing = typed.keyframe === keyframe.id && typed.angle === named ? typed : null;
      }
      for (const input of inputs) {
        const shown = input.type === "range" ? Math.round(angle) : angle;
        if (input === this.#typing?.input || input.valueAsNumber === shown) continue;
        input.valueAsNumber = shown;
        // A late picture must not undo the selection, or the next keys would be appended.
        if (input === document.activeElement) input.select();
      }
    }
  }
}
