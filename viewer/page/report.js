/** @import { GameEvent, Pitch, Report } from "./types" */
import { choice, create, element, formatTime, reveal, SIDES, svg } from "./dom.js";
import { EventList } from "./event-list.js";

const TABS = ["events", "statistics", "maps", "legend"];
/** Shots and passes with these outcomes are drawn dashed. */
const FAILED_OUTCOMES = ["off_target", "blocked", "intercepted", "out", "unclaimed"];

/** The tabs beside the picture: events, statistics, the maps of shots and passes, and the legend. */
export class ReportTabs {
  /** @type {Report | null} */
  #report = null;
  /** What the maps were built from. They are rebuilt only for new events. */
  #listed = "";
  #list;
  #pitch;
  #showEvent;

  /**
   * @param {Pitch} pitch
   * @param {(event: GameEvent) => void} showEvent
   */
  constructor(pitch, showEvent) {
    this.#pitch = pitch;
    this.#showEvent = showEvent;
    this.open = choice("tab", (chosen) => {
      for (const tab of TABS) reveal(tab, tab === chosen);
    });
    this.open("events");
    this.#list = new EventList(showEvent);
  }

  /**
   * @param {Report} report
   * @param {number | undefined} time That of the picture.
   * @param {GameEvent | null} shown The event that the user has jumped to.
   */
  show(report, time, shown) {
    this.#list.show(report.events, time, shown);
    if (report === this.#report) return;
    this.#report = report;
    showStatistics(report);
    const listed = JSON.stringify([report.events.length, report.events.at(-1)]);
    if (listed === this.#listed) return;
    this.#listed = listed;
    for (const kind of ["shot", "pass"]) {
      const events = report.events.filter((event) => event.kind === kind);
      element(`${kind}-map`, HTMLElement).replaceChildren(this.#drawMap(events));
    }
  }

  /**
   * @param {GameEvent[]} events
   * @returns {SVGSVGElement}
   */
  #drawMap(events) {
    const { length, width, lines, goal_width: goalWidth } = this.#pitch;
    /** @type {(from: number[], to: number[]) => SVGLineElement} */
    const line = ([x1, y1], [x2, y2]) => svg("line", { x1, y1: -y1, x2, y2: -y2 });
    const margin = length / 30;
    const box = [-length / 2 - margin, -width / 2 - margin, length + 2 * margin, width + 2 * margin];
    const goals = [-1, 1].map((sign) => {
      const x = sign * (length / 2 + margin / 3);
      return line([x, -goalWidth / 2], [x, goalWidth / 2]);
    });
    const map = svg("svg", { viewBox: box.join(" ") }, ...lines.map(([from, to]) => line(from, to)), ...goals);
    for (const event of events) {
      // Each team attacks the same way on the map, whichever end it has changed to.
      const sign = event.ends_changed ? -1 : 1;
      const [from, to] = [event.from, event.to ?? event.from].map(([x, y]) => [sign * x, sign * y]);
      const { outcome = "" } = event;
      const arrow = svg(
        "g",
        { class: `${SIDES[event.side]} ${FAILED_OUTCOMES.includes(outcome) ? "failed" : ""}` },
        svg("title", {}, `${formatTime(event.clock)} ${event.text}`),
        line(from, to),
        svg("circle", { cx: from[0], cy: -from[1], r: margin * (outcome === "goal" ? 0.55 : 0.28) }),
      );
      arrow.addEventListener("click", () => this.#showEvent(event));
      map.append(arrow);
    }
    return map;
  }
}

/** @param {Report} report */
function showStatistics({ teams, statistics }) {
  const [head, body] = [create("thead", ""), create("tbody", "")];
  head.insertRow().append(create("th", ""), ...SIDES.map((side, index) => create("th", teams[index] || side, side)));
  for (const { label, cells } of statistics) {
    body.insertRow().append(create("th", label), ...cells.map((cell) => create("td", cell)));
  }
  element("statistics-table", HTMLElement).replaceChildren(head, body);
}
