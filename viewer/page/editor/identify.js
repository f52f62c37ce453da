// A file's keyframes have no names, so after another program's change they are recognised by likeness.
/** @import { Draft, DraftKeyframe } from "./types" */

/** A keyframe that is found elsewhere has been moved there if it is at least this alike. */
const MOVED_LIKENESS = 0.7;
/** So little speaks for two unlike keyframes being one: only that they have the same neighbours. */
const SAME_PLACE = 1e-3;

/** @returns {string} */
export function newId() {
  return crypto.randomUUID().slice(0, 13);
}

/**
 * The server's draft as the page keeps it.
 * @param {Draft} draft
 * @param {(string | undefined)[]} [ids] Keyframes without one get a new one.
 * @returns {Draft}
 */
export function withIds({ settings, approach, keyframes }, ids = []) {
  return {
    settings,
    approach,
    keyframes: keyframes.map(({ text, gains, seconds, angles }, index) => {
      return { id: ids[index] ?? newId(), text, gains, seconds, angles };
    }),
  };
}

/**
 * For each of the `later` keyframes, the id of the `earlier` one that it has come from, if any.
 * @param {DraftKeyframe[]} earlier
 * @param {DraftKeyframe[]} later
 * @returns {(string | undefined)[]}
 */
export function identify(earlier, later) {
  const [olds, news] = [earlier.map(traitsOf), later.map(traitsOf)];
  const likeness = olds.map((old) => news.map((traits) => likenessOf(old, traits)));
  /** @type {(string | undefined)[]} */
  const ids = later.map(() => undefined);
  /** @type {(from: number, to: number) => void} */
  const pair = (from, to) => {
    if (!ids[to] && !ids.includes(earlier[from].id)) ids[to] = earlier[from].id;
  };
  const inOrder = align(likeness, later.length);
  for (const [from, to] of inOrder) if (likeness[from][to] === 1) pair(from, to);
  // A moved keyframe beats a worse match in place. Among equals, the one in place comes first.
  const moved = likeness.flatMap((row, from) =>
    ids.includes(earlier[from].id) ? [] : row.flatMap((share, to) => (share < MOVED_LIKENESS ? [] : [[from, to]])),
  );
  const candidates = [...inOrder, ...moved].sort(([a, b], [c, d]) => likeness[c][d] - likeness[a][b]);
  for (const [from, to] of candidates) pair(from, to);
  return ids;
}

/**
 * @param {DraftKeyframe} keyframe
 * @returns {Set<string>} Its keys, its values and its comments.
 */
function traitsOf({ seconds, angles, gains, text }) {
  const values = Object.entries({ ...angles, seconds, gains: JSON.stringify(gains) }).map(
    ([key, value]) => `${key} = ${value}`,
  );
  return new Set([...Object.keys(angles), ...values, ...(text.match(/#.*/g) ?? [])]);
}

/**
 * @param {Set<string>} a
 * @param {Set<string>} b
 * @returns {number} Their Dice coefficient, from 0 to 1.
 */
function likenessOf(a, b) {
  let shared = 0;
  for (const trait of a) shared += Number(b.has(trait));
  return (2 * shared) / (a.size + b.size);
}

/**
 * The best pairs of a row and a column that keep the order of both (Needleman-Wunsch).
 * @param {number[][]} likeness
 * @param {number} columns
 * @returns {number[][]}
 */
function align(likeness, columns) {
  // Cubed, so that one close match beats several loose ones.
  /** @type {(row: number, column: number) => number} */
  const paired = (row, column) => likeness[row][column] ** 3 + SAME_PLACE + best[row + 1][column + 1];
  const best = Array.from({ length: likeness.length + 1 }, () => new Float64Array(columns + 1));
  for (let row = likeness.length - 1; row >= 0; row--) {
    for (let column = columns - 1; column >= 0; column--) {
      best[row][column] = Math.max(paired(row, column), best[row + 1][column], best[row][column + 1]);
    }
  }
  const pairs = [];
  for (let [row, column] = [0, 0]; row < likeness.length && column < columns; ) {
    if (best[row][column] === paired(row, column)) pairs.push([row++, column++]);
    else if (best[row][column] === best[row + 1][column]) row++;
    else column++;
  }
  return pairs;
}
