/** @import { GameEvent } from "./types" */
import { create, element, formatTime, SIDES } from "./dom.js";

/** Frames' times have two decimals. */
const EPSILON = 1e-3;

/** @type {(event: GameEvent) => string} A live game's events arrive as new objects with every report. */
const identityOf = ({ time, kind, side, unum, text }) => JSON.stringify([time, kind, side, unum, text]);

/** The list of events. It marks the present one, and scrolls along with it. */
export class EventList {
  #kind = element("event-kind", HTMLSelectElement);
  #list = element("event-list", HTMLElement);
  /** @type {{event: GameEvent, identity: string, item: HTMLElement}[]} */
  #rows = [];
  /** @type {{events: GameEvent[] | null, kind: string}} */
  #listed = { events: null, kind: "" };
  /** @type {HTMLElement | undefined} */
  #current;
  #isScrollDue = false;
  #showEvent;

  /** @param {(event: GameEvent) => void} showEvent */
  constructor(showEvent) {
    this.#showEvent = showEvent;
  }

  /**
   * @param {GameEvent[]} events
   * @param {number | undefined} time That of the picture, if there is one.
   * @param {GameEvent | null} shown The event that the user has jumped to.
   */
  show(events, time, shown) {
    const kind = this.#kind.value;
    if (events !== this.#listed.events || kind !== this.#listed.kind) {
      this.#listed = { events, kind };
      this.#update(events.filter((event) => !kind || event.kind === kind));
    }
    if (time === undefined) return;
    const identity = shown && identityOf(shown);
    const row =
      this.#rows.find((each) => each.identity === identity) ??
      this.#rows.findLast(({ event }) => event.time <= time + EPSILON);
    this.#follow(row?.item);
  }

  /**
   * Rows that stay are not touched, as that would take the focus from them.
   * @param {GameEvent[]} events
   */
  #update(events) {
    const old = new Map(this.#rows.map((row) => [row.identity, row]));
    const rows = events.map((event) => {
      const identity = identityOf(event);
      const row = old.get(identity) ?? { event, identity, item: this.#buildItem(event) };
      old.delete(identity);
      return row;
    });
    const kept = new Set(rows);
    for (const row of this.#rows) if (!kept.has(row)) row.item.remove();
    let next = this.#list.firstElementChild;
    for (const { item } of rows) {
      if (item === next) next = item.nextElementSibling;
      else this.#list.insertBefore(item, next);
    }
    this.#rows = rows;
  }

  /**
   * @param {GameEvent} event
   * @returns {HTMLElement}
   */
  #buildItem(event) {
    const [item, button] = [create("li", ""), create("button", "", `${event.kind} ${SIDES[event.side]}`)];
    button.append(create("span", formatTime(event.clock), "hint"), create("span", event.text));
    button.addEventListener("click", () => this.#showEvent(event));
    item.append(button);
    return item;
  }

  /** @param {HTMLElement | undefined} item */
  #follow(item) {
    if (item !== this.#current) {
      this.#current?.firstElementChild?.removeAttribute("aria-current");
      item?.firstElementChild?.setAttribute("aria-current", "true");
      [this.#current, this.#isScrollDue] = [item, true];
    }
    // The list keeps still under the pointer, and cannot scroll while its tab is hidden.
    const list = this.#list;
    if (!this.#isScrollDue || list.matches(":hover") || !list.clientHeight) return;
    this.#isScrollDue = false;
    const top = (item?.offsetTop ?? 0) - list.scrollTop;
    if (top < 0 || top + (item?.offsetHeight ?? 0) > list.clientHeight) list.scrollTop += top - list.clientHeight / 3;
  }
}
