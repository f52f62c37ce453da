/** @import { ReplayFeed } from "./replay.js" */
import { create, element, onButtons, SIDES } from "./dom.js";

/** A jump lands this long before its event, in seconds. */
const LEAD_IN = 2;
/** More marks than this would only be a smear. */
const MOST_MARKS = 600;

/** A recording's time line, single steps and jumps. */
export class Timeline {
  #slider = element("seek", HTMLInputElement);
  #feed;

  /** @param {ReplayFeed} feed */
  constructor(feed) {
    this.#feed = feed;
    const { end, events } = feed.recording;
    for (const id of ["timeline", "jumps", "back", "forward"]) element(id, HTMLElement).hidden = false;
    this.#slider.max = String(end);
    this.#slider.addEventListener("input", () => feed.seek(this.#slider.valueAsNumber));
    element("back", HTMLElement).addEventListener("click", () => feed.step(-1));
    element("forward", HTMLElement).addEventListener("click", () => feed.step(1));
    addEventListener("keydown", (event) => {
      if (event.target instanceof HTMLSelectElement || !["ArrowLeft", "ArrowRight"].includes(event.key)) return;
      event.preventDefault();
      feed.step(event.key === "ArrowLeft" ? -1 : 1);
    });

    for (const button of onButtons("jump", (kind, event) => this.#jump(kind, event.shiftKey))) {
      button.disabled = !events.some((event) => event.kind === button.dataset.jump);
    }
    const marked = events.length > MOST_MARKS ? events.filter((event) => event.kind === "goal") : events;
    for (const event of marked) {
      const mark = Object.assign(create("button", "", `${event.kind} ${SIDES[event.side]}`), {
        title: event.text,
        tabIndex: -1,
      });
      mark.style.left = `${(100 * event.time) / end}%`;
      mark.addEventListener("click", () => feed.seek(event.time - LEAD_IN));
      element("marks", HTMLElement).append(mark);
    }
  }

  /**
   * @param {string} kind
   * @param {boolean} isBackwards
   */
  #jump(kind, isBackwards) {
    const now = this.#feed.time;
    const starts = this.#feed.recording.events
      .filter((event) => event.kind === kind)
      .map((event) => event.time - LEAD_IN);
    const start = isBackwards
      ? (starts.findLast((time) => time < now - 1) ?? starts.at(-1))
      : (starts.find((time) => time > now + 0.01) ?? starts[0]);
    this.#feed.seek(start ?? now);
  }

  show() {
    this.#slider.valueAsNumber = this.#feed.time;
  }
}
