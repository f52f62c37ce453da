/** @import { Chunks, Feed, GameEvent, Moment, Outline, Report } from "./types" */
import { ask } from "./api.js";
import { LiveFeed } from "./live.js";
import { ReplayFeed } from "./replay.js";

/** An event is shown from so many seconds before it until so many after. */
const LEAD_IN_SECONDS = 2;
const AFTERMATH_SECONDS = 4;
const FRAME_SECONDS = 0.04;
const EPSILON = 1e-3;

/** What the page is showing: a recording, a live game, or a past event of a live game. */
export class Session {
  /** @type {LiveFeed | null} */
  live = null;
  /** @type {ReplayFeed | null} A live game has one while it shows an event again. */
  replay = null;
  /** @type {GameEvent | null} The event that the user has jumped to, until it is over. */
  event = null;
  #recording;

  /** @param {Outline} outline */
  constructor({ controls, recording }) {
    this.#recording = recording;
    if (recording) this.replay = new ReplayFeed(recording);
    else if (controls) this.live = new LiveFeed(controls);
  }

  /** @returns {Feed} */
  get feed() {
    return /** @type {Feed} */ (this.replay ?? this.live);
  }

  /** @returns {Report} */
  get report() {
    return /** @type {Report} */ (this.#recording ?? this.live?.report);
  }

  /**
   * @param {number} seconds Of wall time.
   * @returns {Moment | null}
   */
  advance(seconds) {
    const moment = this.feed.advance(seconds);
    if (this.event && this.replay) {
      const since = this.replay.time - this.event.time;
      const isOver = since > AFTERMATH_SECONDS || (this.live && this.replay.isAtEnd);
      if (isOver || since < -LEAD_IN_SECONDS - EPSILON) this.leaveEvent();
    }
    return moment;
  }

  /** A live game goes back to the present. */
  leaveEvent() {
    this.event = null;
    if (this.live) this.replay = null;
  }

  /** @param {number} time */
  seek(time) {
    this.event = null;
    this.replay?.seek(time);
  }

  /**
   * Plays up to an event. A paused recording goes to the event itself.
   * @param {GameEvent} event
   * @returns {Promise<void>}
   */
  async show(event) {
    if (this.live) {
      /** @type {Chunks | null} */
      const history = await ask("history").catch(() => null);
      if (!history || event.time < history.starts[0]) {
        this.live.remark("That event is no longer at hand. A game that was recorded can be replayed");
        return;
      }
      this.replay = new ReplayFeed({ ...history, cutShort: true });
    }
    this.event = event;
    // In a foul's own frame, the offender is already off the pitch.
    const pausedLead = event.kind === "foul" ? FRAME_SECONDS : 0;
    this.replay?.seek(event.time - (this.replay.paused ? pausedLead : LEAD_IN_SECONDS));
  }

  /**
   * The next or the previous event of a kind. Past either end of the game it starts over.
   * @param {string} kind
   * @param {boolean} isBackwards
   * @returns {GameEvent | undefined}
   */
  neighbour(kind, isBackwards) {
    const { events } = this.report;
    const now = this.replay?.time ?? 0;
    // During an event's lead-in, the search starts from that event.
    const isLeadIn = this.event && (isBackwards || now <= this.event.time + EPSILON);
    const current = this.event && isLeadIn ? events.indexOf(this.event) : -1;
    /** @type {(event: GameEvent, index: number) => number} Negative for the past. */
    const order = (event, index) => (current < 0 ? event.time - now : index - current);
    const ofKind = events.filter((event) => event.kind === kind);
    return isBackwards
      ? (events.findLast((event, index) => event.kind === kind && order(event, index) < -EPSILON) ?? ofKind.at(-1))
      : (events.find((event, index) => event.kind === kind && order(event, index) > EPSILON) ?? ofKind[0]);
  }
}
