/** @import { Chunks, Feed, GameEvent, Moment, Outline, Report } from "./types" */
import { ask } from "./api.js";
import { LiveFeed } from "./live.js";
import { ReplayFeed } from "./replay.js";

/** An event is shown from this many seconds before it until this many after. */
const LEAD_IN_SECONDS = 2;
const AFTERMATH_SECONDS = 4;
const FRAME_SECONDS = 0.04;
const EPSILON = 1e-3;
const TOO_OLD = "That is no longer at hand. A game that was recorded can be replayed";
const EXITED = "The command has ended, so this cannot be shown again. A game that was recorded can be replayed";

/** What the page is showing: a recording, a live game, or the past of a live game. */
export class Session {
  /** @type {LiveFeed | null} */
  live = null;
  /** @type {ReplayFeed | null} A live game has one while it shows its past. */
  replay = null;
  /** @type {GameEvent | null} The event that the user has jumped to, until it is over. */
  event = null;
  #recording;
  /** Steps wait for each other, as the first into a live game's past must load that. */
  #steps = Promise.resolve();

  /** @param {Outline} outline */
  constructor({ revision, controls, recording }) {
    this.#recording = recording;
    if (recording) this.replay = new ReplayFeed(recording);
    else if (controls) this.live = new LiveFeed(controls, revision);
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
    const wasPlaying = !this.feed.paused;
    const moment = this.feed.advance(seconds);
    const { live, replay, event } = this;
    if (live && replay?.isStuck && live.isOver) {
      live.remark(EXITED);
      this.leaveEvent();
    } else if (event && replay) {
      const since = replay.time - event.time;
      const isOver = since > AFTERMATH_SECONDS || (live && replay.isAtEnd);
      if (isOver || since < -LEAD_IN_SECONDS - EPSILON) this.leaveEvent();
    } else if (live && replay?.isAtEnd) {
      this.leaveEvent();
      if (wasPlaying) live.setPaused(false);
    }
    return moment;
  }

  /** A live game goes back to the present. */
  leaveEvent() {
    this.event = null;
    if (this.live) this.replay = null;
  }

  /**
   * Pauses on the next or the previous frame.
   * @param {1 | -1} direction
   */
  step(direction) {
    this.#steps = this.#steps.then(async () => {
      if (this.replay && !(this.live && this.replay.isAtEnd && direction > 0)) this.replay.step(direction);
      else if (direction > 0) this.live?.step();
      else await this.#rewind((this.live?.time ?? 0) - FRAME_SECONDS, true);
    });
  }

  /**
   * Shows a close-up's present trial from its start.
   * @returns {Promise<void>}
   */
  async restart() {
    if (this.live) await this.#rewind(this.live.caption.since, this.feed.paused);
  }

  /**
   * Goes into a live game's past. The game waits if it can, so that playing on leads back into it.
   * @param {number} time
   * @param {boolean} paused
   * @returns {Promise<void>}
   */
  async #rewind(time, paused) {
    const { speed } = this.feed;
    await this.live?.setPaused(true);
    const replay = await this.#openPast(Math.max(time, 0));
    if (!replay) return;
    Object.assign(replay, { paused, speed }).seek(time);
    [this.replay, this.event] = [replay, null];
  }

  /**
   * A live game's last minutes, if they hold this time.
   * @param {number} time
   * @returns {Promise<ReplayFeed | null>}
   */
  async #openPast(time) {
    /** @type {Chunks | null} */
    const history = await ask("history").catch(() => null);
    if (history && time > history.starts[0] - EPSILON) return new ReplayFeed(history);
    this.live?.remark(history || !this.live.isOver ? TOO_OLD : EXITED);
    return null;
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
      const replay = await this.#openPast(event.time);
      if (!replay) return;
      this.replay = replay;
    }
    this.event = event;
    // In a foul's own frame, the offender is already off the pitch.
    const pausedLead = event.kind === "foul" ? FRAME_SECONDS : 0;
    this.replay?.seek(event.time - (this.replay.paused ? pausedLead : LEAD_IN_SECONDS));
    // The process may end while the event plays.
    if (this.live) this.replay?.preload(event.time + AFTERMATH_SECONDS);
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
