/** @import { Hinge, Part } from "../types" */
/** @import { Draft, DraftKeyframe } from "./types" */
import { newId } from "./identify.js";

export const MIN_SECONDS = 0.02;
export const MAX_SECONDS = 60;
const NEW_SECONDS = 0.5;
const CYCLE_SECONDS = 0.02;

/**
 * @typedef {object} Joint
 * @property {string} name Such as `left_knee`.
 * @property {string} kind Its name without a side, which in a file stands for both sides.
 * @property {string} limb Such as `left leg`.
 * @property {string | null} opposite The name of its mirror image. The head's joints have none.
 * @property {number} bothSign The factor from an angle for both sides to its own.
 * @property {Hinge} hinge
 */

/**
 * @param {Part[]} parts
 * @returns {Joint[]}
 */
export function jointsOf(parts) {
  return parts.flatMap(({ name, hinge }) => {
    if (!hinge) return [];
    const [, side, kind = name] = name.match(/^(left|right)_(.*)/) ?? [];
    const opposite = side ? `${side === "left" ? "right" : "left"}_${kind}` : null;
    return [{ name, kind, limb: hinge.limb, opposite, bothSign: side === "right" ? hinge.mirror_sign : 1, hinge }];
  });
}

/**
 * @param {number} value
 * @param {{min: number, max: number}} limits
 * @returns {number}
 */
export function clamp(value, { min, max }) {
  return Math.min(Math.max(value, min), max);
}

/**
 * The angle that a keyframe gives a joint, if it names it.
 * @param {DraftKeyframe} keyframe
 * @param {Joint} joint
 * @returns {number | undefined}
 */
export function namedAngle({ angles }, { name, kind, bothSign }) {
  return angles[name] ?? (kind in angles ? bothSign * angles[kind] : undefined);
}

/**
 * All angles at the end of a keyframe, within the joints' limits.
 * @param {Draft} draft
 * @param {number} index
 * @param {Joint[]} joints
 * @param {number[]} start The angles before the first keyframe.
 * @returns {number[]}
 */
export function poseAt(draft, index, joints, start) {
  const angles = [...start];
  for (const keyframe of draft.keyframes.slice(0, index + 1)) {
    for (const joint of joints) {
      const angle = namedAngle(keyframe, joint);
      if (angle !== undefined) angles[joint.hinge.index] = clamp(angle, joint.hinge);
    }
  }
  return angles;
}

/**
 * Sets a joint, and perhaps its mirror image, with the keys that the keyframe already has if it can.
 * @param {DraftKeyframe} keyframe
 * @param {Joint} joint
 * @param {number} degrees
 * @param {boolean} isMirrored
 */
export function setAngle({ angles }, { name, kind, opposite, bothSign, hinge }, degrees, isMirrored) {
  const angle = Math.round(10 * clamp(degrees, hinge)) / 10;
  if (!isMirrored || !opposite) angles[name] = angle;
  else if (name in angles || opposite in angles) [angles[name], angles[opposite]] = [angle, hinge.mirror_sign * angle];
  else angles[kind] = bothSign * angle;
}

/**
 * Makes a keyframe leave a joint, and perhaps its mirror image, where it is.
 * @param {DraftKeyframe} keyframe
 * @param {Joint} joint
 * @param {boolean} isMirrored
 */
export function clearAngle({ angles }, { name, kind, opposite, bothSign, hinge }, isMirrored) {
  if (opposite && isMirrored) delete angles[opposite];
  else if (opposite && kind in angles) angles[opposite] ??= hinge.mirror_sign * bothSign * angles[kind];
  delete angles[kind];
  delete angles[name];
}

/**
 * When each keyframe ends, in seconds.
 * @param {Draft} draft
 * @returns {number[]}
 */
export function endTimes(draft) {
  let time = 0;
  return draft.keyframes.map(({ seconds }) => {
    const cycles = Math.ceil(seconds / CYCLE_SECONDS - 1e-4);
    time += draft.settings.interpolation === "overrun" ? cycles * CYCLE_SECONDS : seconds;
    return time;
  });
}

/**
 * Edits of the list of keyframes. Each returns the index to select afterwards.
 * @type {Record<string, (keyframes: DraftKeyframe[], index: number) => number>}
 */
export const LIST_EDITS = {
  add: (keyframes, index) =>
    insert(keyframes, index + 1, { id: newId(), text: "", gains: {}, seconds: NEW_SECONDS, angles: {} }),
  copy: (keyframes, index) => insert(keyframes, index + 1, { ...structuredClone(keyframes[index]), id: newId() }),
  earlier: (keyframes, index) => insert(keyframes, index - 1, keyframes.splice(index, 1)[0]),
  later: (keyframes, index) => insert(keyframes, index + 1, keyframes.splice(index, 1)[0]),
  delete: (keyframes, index) => {
    keyframes.splice(index, 1);
    return Math.min(index, keyframes.length - 1);
  },
};

/**
 * @param {DraftKeyframe[]} keyframes
 * @param {number} index
 * @param {DraftKeyframe} keyframe
 * @returns {number}
 */
function insert(keyframes, index, keyframe) {
  keyframes.splice(index, 0, keyframe);
  return index;
}
