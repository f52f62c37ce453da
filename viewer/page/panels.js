/** @import { Frame, Player } from "./types" */
import { create, element, keyOf, SIDES, write } from "./dom.js";

/** How long a foul stays on the list, in seconds. */
const FOUL_SECONDS = 5;

/**
 * `KickIn_Left` becomes `kick in: NAME`.
 * @param {Frame} frame
 * @returns {string}
 */
function describeMode({ mode, teams }) {
  const words = mode
    .replace(/([a-z])([A-Z])/g, "$1_$2")
    .toLowerCase()
    .split("_");
  const side = SIDES.indexOf(words.at(-1) ?? "");
  return side < 0 ? words.join(" ") : `${words.slice(0, -1).join(" ")}: ${teams[side] || SIDES[side]}`;
}

/**
 * @param {Player} player
 * @param {Frame} frame
 * @returns {string[][]}
 */
function facts({ mind, position, type }, frame) {
  /** @type {(point: number[]) => string} */
  const place = ([x, y]) => `${x.toFixed(2)}, ${y.toFixed(2)}`;
  /** @type {(belief: number[], truth: number[]) => string} */
  const error = (belief, truth) =>
    `${place(belief)} (${(100 * Math.hypot(belief[0] - truth[0], belief[1] - truth[1])).toFixed(0)} cm off)`;
  const body = [
    ["type", String(type)],
    ["is at", place(position)],
  ];
  if (!mind) return [...body, ["mind", "not known"]];
  const target = mind.target ? place(mind.target) : "none";
  return [
    ["role", mind.role || "none"],
    ["skill", mind.skill],
    ["target", target],
    ...body,
    ["believes", error(mind.pose, position)],
    ["its ball", error(mind.ball, frame.ball)],
  ];
}

/** Everything on the page that is text. */
export class Panels {
  /** @type {Map<string, {time: number, item: HTMLElement}>} */
  #fouls = new Map();
  #roster = "";

  /**
   * @param {Frame} frame
   * @param {string} picked
   */
  show(frame, picked) {
    write("left-name", frame.teams[0]);
    write("right-name", frame.teams[1]);
    write("score", frame.score.join(" : "));
    write(
      "clock",
      `${Math.floor(frame.clock / 60)}:${(Math.floor((frame.clock % 60) * 10) / 10).toFixed(1).padStart(4, "0")}`,
    );
    write("mode", describeMode(frame));
    this.#showFouls(frame);
    this.#showRoster(frame, picked);

    const player = frame.players.find((player) => keyOf(player) === picked);
    element("mind", HTMLElement).hidden = !player;
    if (!player) return;
    write("mind-title", `${frame.teams[player.side]} ${player.unum}`);
    element("mind-facts", HTMLElement).replaceChildren(
      ...facts(player, frame).flatMap(([term, value]) => [create("dt", term), create("dd", value)]),
    );
  }

  /** @param {Frame} frame */
  #showFouls({ fouls, teams, time }) {
    for (const { kind, side, unum } of fouls) {
      const text = `${teams[side]} ${unum}: ${kind.replaceAll("_", " ")}`;
      this.#fouls.set(text, { time, item: create("li", text, SIDES[side]) });
    }
    for (const [text, foul] of this.#fouls) {
      if (time < foul.time || time > foul.time + FOUL_SECONDS) this.#fouls.delete(text);
    }
    element("fouls", HTMLElement).replaceChildren(...[...this.#fouls.values()].map((foul) => foul.item));
  }

  /**
   * @param {Frame} frame
   * @param {string} picked
   */
  #showRoster({ players, teams }, picked) {
    const list = element("player", HTMLSelectElement);
    const sorted = players.toSorted((a, b) => a.side - b.side || a.unum - b.unum);
    const roster = JSON.stringify([teams, picked, sorted.map(keyOf)]);
    if (roster === this.#roster) return;
    this.#roster = roster;
    list.replaceChildren(
      new Option("Pick a player", ""),
      ...sorted.map((player) => new Option(`${teams[player.side]} ${player.unum}`, keyOf(player))),
    );
    list.value = picked;
  }
}
