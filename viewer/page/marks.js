/** @import { GameEvent } from "./types" */
import { create, element, formatTime, SIDES } from "./dom.js";

/** The kinds of event in each row of marks, from the top. */
const LANES = [["goal"], ["shot"], ["foul"], ["dive", "fall"]];
/** A mark's width and the gap to the next. */
const MARK_PIXELS = 14;
const GAP_PIXELS = 1;
const MAX_TITLE_LINES = 10;

/**
 * Marks events on the time line. Those that would cover each other share a button, which shows them in turn.
 * @param {GameEvent[]} events
 * @param {number} end The time line's, in seconds.
 * @param {{event: GameEvent | null}} session
 * @param {(event: GameEvent) => void} showEvent
 */
export function drawMarks(events, end, session, showEvent) {
  const marks = element("marks", HTMLElement);
  const leastApart = ((MARK_PIXELS + GAP_PIXELS) * end) / Math.max(marks.clientWidth, 1);
  const lanes = LANES.map((kinds) => {
    const lane = create("div", "", "lane");
    const own = events.filter((event) => kinds.includes(event.kind));
    for (const group of groupByTime(own, leastApart)) {
      const button = lane.appendChild(buildButton(group));
      button.style.left = `${(100 * group[0].time) / end}%`;
      let last = -1;
      button.addEventListener("click", () => {
        const shown = session.event ? group.indexOf(session.event) : -1;
        last = ((shown < 0 ? last : shown) + 1) % group.length;
        showEvent(group[last]);
      });
    }
    return lane;
  });
  marks.replaceChildren(...lanes.filter((lane) => lane.hasChildNodes()));
}

/**
 * @param {GameEvent[]} events In the order of their times.
 * @param {number} leastApart The groups' first events are at least this many seconds apart.
 * @returns {GameEvent[][]}
 */
function groupByTime(events, leastApart) {
  /** @type {GameEvent[][]} */
  const groups = [];
  for (const event of events) {
    const group = groups.at(-1);
    if (group && event.time < group[0].time + leastApart) group.push(event);
    else groups.push([event]);
  }
  return groups;
}

/**
 * @param {GameEvent[]} group
 * @returns {HTMLElement} A button with a stripe in each event's colour.
 */
function buildButton(group) {
  const lines = group.slice(0, MAX_TITLE_LINES).map((event) => `${formatTime(event.clock)} ${event.text}`);
  const button = Object.assign(create("button", ""), { title: lines.join("\n"), tabIndex: -1 });
  for (const event of group) button.append(create("i", "", `mark ${event.kind} ${SIDES[event.side]}`));
  if (group.length > 1) button.dataset.count = group.length > 99 ? "+" : String(group.length);
  return button;
}
