/** @import { Point } from "../types" */
/** @import { Joint } from "./keyframes.js" */
/** @import { Preview } from "./types" */
import { create, element, svg } from "../dom.js";

const COLOURS = ["#ffd84a", "#7fe3ff", "#ff8078", "#6fdc8c", "#e0a8ff", "#ffb066", "#eef2f7"];
const RULE_COLOUR = "#384660";

/**
 * Draws curves over x from 0, with the range of y written at the right.
 * @param {string} id
 * @param {{points: Point[], colour: string, isDashed?: boolean}[]} curves
 * @param {(y: number) => string} label
 * @param {number} [least] The range of y reaches at least this high.
 * @returns {(x: number, colour: string) => SVGLineElement} Adds a vertical line.
 */
export function plot(id, curves, label, least = 1) {
  let [right, low, high] = [0.01, 0, least];
  for (const [x, y] of curves.flatMap((curve) => curve.points)) {
    [right, low, high] = [Math.max(right, x), Math.min(low, y), Math.max(high, y)];
  }
  const margin = (high - low) / 20;
  const [top, bottom] = [-high - margin, -low + margin];
  const lines = curves.map(({ points, colour, isDashed }) => {
    const path = points.map(([x, y]) => `${x},${-y}`).join(" ");
    return svg("polyline", { points: path, stroke: colour, "stroke-dasharray": isDashed ? "4" : "none" });
  });
  const picture = svg("svg", { viewBox: `0 ${top} ${right} ${bottom - top}`, preserveAspectRatio: "none" }, ...lines);
  element(id, HTMLElement).replaceChildren(picture, create("span", label(high)), create("span", label(low)));
  return (x, stroke) => picture.insertBefore(svg("line", { x1: x, x2: x, y1: top, y2: bottom, stroke }), lines[0]);
}

/** One limb's joint angles over time, as intended and on the twin. */
export class JointPlot {
  limb = element("limb", HTMLSelectElement);
  /** @type {{preview: Preview | null, limb: string, time: number, cursor: SVGLineElement | null}} */
  #shown = { preview: null, limb: "", time: Number.NaN, cursor: null };
  #joints;

  /** @param {Joint[]} joints */
  constructor(joints) {
    this.#joints = joints;
    this.limb.append(...[...new Set(joints.map((joint) => joint.limb))].map((limb) => new Option(limb)));
    this.limb.value = "right leg";
  }

  /**
   * @param {Preview} preview
   * @param {number[]} ends When each keyframe ends.
   * @param {number} time
   */
  show(preview, ends, time) {
    const limb = this.limb.value;
    if (preview !== this.#shown.preview || limb !== this.#shown.limb) {
      this.#shown = { preview, limb, time: Number.NaN, cursor: this.#draw(preview, ends) };
    }
    if (time === this.#shown.time) return;
    this.#shown.time = time;
    for (const end of ["x1", "x2"]) this.#shown.cursor?.setAttribute(end, String(time));
  }

  /**
   * @param {Preview} preview
   * @param {number[]} ends
   * @returns {SVGLineElement} The cursor.
   */
  #draw({ frames }, ends) {
    const joints = this.#joints.filter((joint) => joint.limb === this.limb.value);
    const curves = joints.flatMap(({ hinge }, index) =>
      /** @type {const} */ (["intended", "angles"]).map((field) => ({
        points: frames.map((frame) => /** @type {Point} */ ([frame.time, frame[field][hinge.index]])),
        colour: COLOURS[index],
        isDashed: field === "intended",
      })),
    );
    const rule = plot("plot", curves, (degrees) => `${degrees.toFixed(0)}\u00b0`);
    for (const end of ends) rule(end, RULE_COLOUR);
    const names = joints.map(({ kind }, index) => {
      const name = create("span", kind);
      name.style.color = COLOURS[index];
      return name;
    });
    element("plot-legend", HTMLElement).replaceChildren(...names);
    return rule(0, "#ffffff");
  }
}
