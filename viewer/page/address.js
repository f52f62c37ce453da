/** Browsers limit how often a page may change its address, in milliseconds. */
const WRITE_INTERVAL = 400;
let writtenAt = -Infinity;
/** @type {string | null} The address as we have last read or written it. */
let known = null;

/**
 * A picture may be drawn between a change and its `hashchange` event, so this is asked for each.
 * @returns {boolean} Whether the user has entered another address.
 */
export function hasNewAddress() {
  return location.hash !== known;
}

/**
 * The moment and the picked player in the address, such as `#t=12.5&player=left+9`.
 * @returns {{time: number | null, picked: string}}
 */
export function readAddress() {
  known = location.hash;
  const fields = new URLSearchParams(location.hash.slice(1));
  const time = Number.parseFloat(fields.get("t") ?? "");
  return { time: Number.isFinite(time) ? time : null, picked: fields.get("player") ?? "" };
}

/**
 * @param {number | null} time A live game has none.
 * @param {string} picked
 */
export function writeAddress(time, picked) {
  const fields = new URLSearchParams();
  if (time) fields.set("t", time.toFixed(2));
  if (picked) fields.set("player", picked);
  if (String(fields) === location.hash.slice(1) || performance.now() < writtenAt + WRITE_INTERVAL) return;
  writtenAt = performance.now();
  history.replaceState(null, "", `${location.search}#${fields}`);
  known = location.hash;
}
