/** @import { ReplayFeed } from "./replay.js" */
/** @import { Session } from "./session.js" */
/** @import { GameEvent } from "./types" */
import { drawTicks, element, formatTime, onButtons, reveal, write } from "./dom.js";
import { drawMarks } from "./marks.js";

/** A recording's time line and jumps. */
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
    for (const id of ["timeline", "jumps"]) reveal(id, true);
    this.#slider.max = String(end);
    this.#slider.addEventListener("input", () => session.seek(this.#slider.valueAsNumber));
    new ResizeObserver(() => {
      drawTicks(end, formatTime);
      drawMarks(events, end, session, showEvent);
    }).observe(this.#slider);

    const jumps = onButtons("jump", (kind, click) => {
      const event = session.neighbour(kind, click.shiftKey);
      if (event) showEvent(event);
    });
    for (const button of jumps) button.disabled = !events.some((event) => event.kind === button.dataset.jump);
  }

  show() {
    const { time, chunks } = this.#feed;
    if (Math.abs(this.#slider.valueAsNumber - time) > 0.021) this.#slider.valueAsNumber = time;
    write("position", `${formatTime(time)} / ${formatTime(chunks.end)}`);
  }
}
