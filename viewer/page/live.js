/** @import { Controls, Feed, Frame, Moment } from "./types" */

const POLL_MILLISECONDS = 30;
/** The game forgets a pause or a speed that is not asked for again. */
const LEASE_MILLISECONDS = 400;

/**
 * @param {string} path
 * @param {object} body
 * @returns {Promise<unknown>}
 */
export function post(path, body) {
  const request = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(body) };
  // The next poll tells if the game has gone.
  return fetch(path, request).catch(() => null);
}

/**
 * A running game, of which it always asks for the latest frame.
 * @implements {Feed}
 */
export class LiveFeed {
  paused = false;
  speed = 1;
  notice = "Waiting for the game";
  /** @type {Frame | null} */
  #latest = null;
  #lastWish = "";
  #wishedAt = 0;
  #controls;

  /** @param {Controls} controls */
  constructor(controls) {
    this.#controls = controls;
    this.#poll().catch(() => {
      this.notice = "The game has ended";
    });
  }

  /** @returns {Promise<never>} */
  async #poll() {
    for (;;) {
      const wish = { speed: this.speed, paused: this.paused };
      const isDue = JSON.stringify(wish) !== this.#lastWish || performance.now() - this.#wishedAt > LEASE_MILLISECONDS;
      if (this.#controls.speed && isDue) {
        [this.#lastWish, this.#wishedAt] = [JSON.stringify(wish), performance.now()];
        await post("api/pace", wish);
      }
      /** @type {Frame | null} */
      const frame = await (await fetch("api/frame")).json();
      // A game that we cannot pause goes on behind a still picture.
      if (frame && (!this.paused || this.#controls.pause)) [this.#latest, this.notice] = [frame, ""];
      await new Promise((resume) => setTimeout(resume, POLL_MILLISECONDS));
    }
  }

  /** @returns {Moment | null} */
  advance() {
    return this.#latest && { frame: this.#latest, next: this.#latest, share: 0 };
  }
}
