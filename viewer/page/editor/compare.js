/** @import { Draft, DraftKeyframe } from "./types" */

/**
 * Whether two JSON values are equal, whatever the order of their keys.
 * @param {unknown} a
 * @param {unknown} b
 * @returns {boolean}
 */
export function areEqual(a, b) {
  if (a === b || !(a instanceof Object && b instanceof Object)) return a === b;
  const others = new Map(Object.entries(b));
  const entries = Object.entries(a);
  return entries.length === others.size && entries.every(([key, value]) => areEqual(value, others.get(key)));
}

/**
 * @param {DraftKeyframe} keyframe
 * @returns {object} All that decides how it plays.
 */
export function valuesOf({ seconds, angles, gains }) {
  return { seconds, angles, gains };
}

/**
 * Whether two drafts play alike.
 * @param {Draft} a
 * @param {Draft} b
 * @param {string} posture That of a draft which names none.
 * @returns {boolean}
 */
export function playAlike(a, b, posture) {
  /** @type {(draft: Draft) => unknown} */
  const motion = ({ settings, approach, keyframes }) => [
    settings.posture ?? posture,
    settings.interpolation ?? "linear",
    approach,
    keyframes.map(valuesOf),
  ];
  return areEqual(motion(a), motion(b));
}

/**
 * Whether two drafts are saved as the same text. Equal keyframes may still differ in their comments.
 * @param {Draft} a
 * @param {Draft} b
 * @returns {boolean}
 */
export function saveAlike(a, b) {
  /** @type {(draft: Draft) => unknown} */
  const file = ({ settings, approach, keyframes }) => [
    settings,
    approach,
    keyframes.map((keyframe) => [keyframe.id, valuesOf(keyframe)]),
  ];
  return a === b || areEqual(file(a), file(b));
}
