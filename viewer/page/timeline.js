/** @import { ReplayFeed } from "./replay.js" */
/** @import { Session } from "./session.js" */
/** @import { GameEvent } from "./types" */
import { create, drawTicks, element, formatTime, onButtons, onKey, reveal, SIDES, write } from "./dom.js";

const MARKED_KINDS = ["goal", "shot", "foul", "dive", "fall"];
/** Marks of one kind and team that fall into the same of so many slots are drawn once. */
const MARK_SLOTS = 2000;

/** A recording's time line, single steps and jumps. */
export class Timeline {
  #slider = element("seek", HTMLInputElement);
  #feed;

  /**
   * @param {Session} session
   * @param {ReplayFeed} feed
   * @param {(event: GameEvent) => void} showEvent
   */
  constructor(session, feed, showEvent) {
    this.#feed = feed;
    const [{ end }, { events }] = [feed.chunks, session.report];
    for (const id of ["timeline", "jumps", "back", "forward"]) reveal(id, true);
    this.#slider.max = String(end);
    this.#slider.addEventListener("input", () => session.seek(this.#slider.valueAsNumber));
    element("back", HTMLElement).addEventListener("click", () => feed.step(-1));
    element("forward", HTMLElement).addEventListener("click", () => feed.step(1));
    onKey("ArrowLeft", () => feed.step(-1));
    onKey("ArrowRight", () => feed.step(1));
    new ResizeObserver(() => drawTicks(end, formatTime)).observe(this.#slider);

    const jumps = onButtons("jump", (kind, click) => {
      const event = session.neighbour(kind, click.shiftKey);
      if (event) showEvent(event);
    });
    for (const button of jumps) button.disabled = !events.some((event) => event.kind === button.dataset.jump);

    const slots = new Set();
    for (const event of events.filter((event) => MARKED_KINDS.includes(event.kind))) {
      const classes = `mark ${event.kind} ${SIDES[event.side]}`;
      const slot = `${classes} ${Math.round((MARK_SLOTS * event.time) / end)}`;
      if (slots.has(slot)) continue;
      slots.add(slot);
      const mark = Object.assign(create("button", "", classes), { title: event.text, tabIndex: -1 });
      mark.style.left = `${(100 * event.time) / end}%`;
      mark.addEventListener("click", () => showEvent(event));
      element("marks", HTMLElement).append(mark);
    }
  }

  show() {
    const { time, chunks } = this.#feed;
    if (Math.abs(this.#slider.valueAsNumber - time) > 0.021) this.#slider.valueAsNumber = time;
    write("position", `${formatTime(time)} / ${formatTime(chunks.end)}`);
  }
}
