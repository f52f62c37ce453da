/** @import { Controls, Ending, Feed, FinalState, LiveFrame, Moment, Notice, Report } from "./types" */
import { ask, currentSubject, RETRY_MILLISECONDS, request, sleep } from "./api.js";

const POLL_MILLISECONDS = 30;
/** Statistics change without an event too, so they are fetched again after this many seconds of play. */
const REPORT_SECONDS = 2;
/** A game whose next frame is overdue by this many seconds has stalled. */
const STALL_SECONDS = 3;
/** Fewer failed requests in a row are retried without a word. */
const FAILURES_TO_REPORT = 3;
const REMARK_MILLISECONDS = 5000;

/** @type {Record<Ending, Notice>} */
const ENDINGS = {
  finished: { text: "Full time", tone: "done" },
  "server-closed": { text: "The server has closed the connection before full time", tone: "failure" },
  aborted: { text: "It was broken off before its end. The terminal says why", tone: "failure" },
};
/** @type {Record<string, Notice>} */
const TROUBLES = {
  stalled: { text: "The process has stalled, and does not answer", tone: "warning" },
  gone: { text: "The connection is lost: the process is gone before the end", tone: "failure" },
};

/**
 * A running game. Pause and speed are the server's, so all pages share them.
 * @implements {Feed}
 */
export class LiveFeed {
  paused = false;
  speed = 1;
  caption = { title: "", result: "", since: 0 };
  /** @type {Report} */
  report = { teams: ["", ""], events: [], statistics: [] };
  /** @type {Ending | null} */
  ending = null;
  /** @type {LiveFrame | null} */
  #latest = null;
  /** @type {Notice | null} */
  #trouble = null;
  #remark = { text: "", until: 0 };
  /** Our changes of pause and speed, sent and answered. A status that overlaps one may be out of date. */
  #changes = { sent: 0, answered: 0 };
  #reported = { events: -1, time: 0 };
  #controls;
  #revision;

  /**
   * @param {Controls} controls
   * @param {number} [revision] Of the outline that the page has drawn.
   */
  constructor(controls, revision) {
    this.#controls = controls;
    this.#revision = revision;
    this.#poll();
    this.#awaitEnding();
  }

  /** @returns {boolean} */
  get isFinished() {
    return this.ending === "finished";
  }

  /** @returns {boolean} Whether no more frames will come. */
  get isOver() {
    return Boolean(this.ending) || this.#trouble === TROUBLES.gone;
  }

  /** @returns {number} That of the latest frame. */
  get time() {
    return this.#latest?.time ?? 0;
  }

  /** @returns {Notice | null} */
  get notice() {
    if (performance.now() < this.#remark.until) return { text: this.#remark.text, tone: "warning" };
    if (this.isFinished && this.#controls.closeUp) return { text: "Finished", tone: "done" };
    if (this.ending) return ENDINGS[this.ending];
    if (this.#trouble) return this.#trouble;
    if (!this.#latest) return { text: "Waiting for the game" };
    return this.paused ? { text: "Paused" } : null;
  }

  /**
   * Shows a notice for a few seconds.
   * @param {string} text
   */
  remark(text) {
    this.#remark = { text, until: performance.now() + REMARK_MILLISECONDS };
  }

  togglePause() {
    if (this.ending) return;
    if (this.#controls.pause) this.#changePace({ paused: !this.paused });
    else this.remark("This game cannot be paused, as other processes take part in it");
  }

  /**
   * Does nothing to a game that cannot be paused.
   * @param {boolean} paused
   * @returns {Promise<void>}
   */
  async setPaused(paused) {
    if (this.#controls.pause && !this.ending) await this.#changePace({ paused });
  }

  /** Pauses, or plays one frame if it is paused. */
  step() {
    if (this.paused && !this.ending) request("playback", { body: { step: true } }).catch(() => null);
    else this.togglePause();
  }

  /** @param {number} speed */
  setSpeed(speed) {
    this.#changePace({ speed });
  }

  /** @param {string} order */
  order(order) {
    request("trainer", { body: { order } }).catch(() => this.remark("The order was not carried out"));
  }

  /** @returns {Moment | null} */
  advance() {
    return this.#latest && { frame: this.#latest, next: this.#latest, share: 0 };
  }

  /**
   * @param {{paused?: boolean, speed?: number}} change
   * @returns {Promise<void>}
   */
  async #changePace(change) {
    Object.assign(this, change);
    this.#changes.sent++;
    await request("playback", { body: change }).catch(() => this.remark("The game did not get that; try again"));
    this.#changes.answered++;
  }

  /** @returns {Promise<void>} */
  async #poll() {
    let failures = 0;
    while (!this.ending) {
      try {
        await this.#update();
        failures = 0;
      } catch (error) {
        // A process that is gone refuses the connection, and one that is stopped accepts it.
        if (error instanceof DOMException && error.name === "TimeoutError") {
          this.#trouble = TROUBLES.stalled;
        } else if (++failures >= FAILURES_TO_REPORT) {
          this.#trouble = TROUBLES.gone;
        }
      }
      await sleep(failures ? RETRY_MILLISECONDS : this.paused ? 5 * POLL_MILLISECONDS : POLL_MILLISECONDS);
    }
  }

  /** @returns {Promise<void>} */
  async #update() {
    const { answered } = this.#changes;
    /** @type {LiveFrame | null} */
    const frame = await ask("frame");
    if (this.ending) return;
    this.#trouble = null;
    if (!frame) return;
    const { paused, speed, overdue, events, caption, revision } = frame.live;
    if (revision !== this.#revision) {
      location.reload();
      return sleep(RETRY_MILLISECONDS);
    }
    if (frame.time !== this.#latest?.time) this.#latest = frame;
    if (this.#changes.sent === answered) [this.paused, this.speed] = [paused, speed];
    this.caption = caption;
    if (overdue > STALL_SECONDS) {
      this.#trouble = { text: `The game has stalled: no frame for ${overdue.toFixed(0)} s`, tone: "warning" };
    }
    const isDue = events !== this.#reported.events || frame.time > this.#reported.time + REPORT_SECONDS * speed;
    if (!isDue || this.#controls.closeUp) return;
    /** @type {Report} */
    const report = await ask("report");
    this.#reported = { events, time: frame.time };
    if (!this.ending) this.report = report;
  }

  /**
   * The request stays open until the end, and browsers allow six to a server. So one tab asks, and
   * tells the others.
   */
  #awaitEnding() {
    const name = `ending of ${currentSubject()}`;
    const tabs = new BroadcastChannel(name);
    tabs.addEventListener("message", ({ data }) => this.#end(data));
    const wait = async () => {
      while (!this.ending) {
        /** @type {FinalState | null} */
        const final = await ask("ending", { timeout: 0 }).catch(() => null);
        if (final) {
          tabs.postMessage(final);
          this.#end(final);
        } else await sleep(RETRY_MILLISECONDS);
      }
    };
    // A browser that blocks a site's storage grants no lock.
    navigator.locks.request(name, wait).catch(wait);
  }

  /** @param {FinalState} final */
  #end({ ending, frame, report }) {
    [this.ending, this.#latest, this.report, this.paused] = [ending, frame, report, false];
    this.caption = frame?.live.caption ?? this.caption;
  }
}
