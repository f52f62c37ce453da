/** @import { Frame, GameEvent, Outline, Player } from "./types" */
import { create, element, formatTime, keyOf, reveal, SIDES, write } from "./dom.js";

/** A foul stays on the list for this many seconds, of the game and of wall time. */
const FOUL_SECONDS = 5;
const MAX_FOULS_LISTED = 5;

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
 * @param {number[]} point
 * @returns {string}
 */
function place([x, y]) {
  return `${x.toFixed(2)}, ${y.toFixed(2)}`;
}

/**
 * @param {Player} player
 * @param {Frame} frame
 * @param {Outline} outline
 * @returns {string[][]}
 */
function facts({ mind, position, type }, frame, { bodies, recording }) {
  // Without it, a player's place is itself only a belief.
  const hasGroundTruth = recording?.hasGroundTruth ?? true;
  /** @type {(belief: number[], truth: number[]) => string} */
  const error = (belief, truth) =>
    `${place(belief)} (${(100 * Math.hypot(belief[0] - truth[0], belief[1] - truth[1])).toFixed(0)} cm off)`;
  const body = [
    ["type", bodies[type].name],
    ["is at", place(position)],
  ];
  if (!mind) return [...body, ["beliefs", "not known"]];
  const plan = [
    ["role", mind.role || "none"],
    ["skill", mind.skill],
    ["target", mind.target ? place(mind.target) : "none"],
  ];
  if (hasGroundTruth) {
    return [...plan, ...body, ["believes", error(mind.pose, position)], ["its ball", error(mind.ball, frame.ball)]];
  }
  const truth = ["truth", "not recorded; all is drawn as believed"];
  return [...plan, ["type", bodies[type].name], ["believes", place(mind.pose)], ["its ball", place(mind.ball)], truth];
}

/**
 * @param {Player} player
 * @param {Frame} frame
 * @param {Outline} outline
 */
function showPlayer(player, frame, outline) {
  write("mind-title", `${frame.teams[player.side]} ${player.unum}`);
  element("mind-facts", HTMLElement).replaceChildren(
    ...facts(player, frame, outline).flatMap(([term, value]) => [create("dt", term), create("dd", value)]),
  );
  const rows = (player.mind?.options ?? []).map(({ label, target, value, chosen }) => {
    const row = create("tr", "", chosen ? "chosen" : "");
    const cells = [chosen ? `${label} (chosen)` : label, place(target), value.toFixed(3)];
    row.append(...cells.map((cell) => create("td", cell)));
    return row;
  });
  element("option-rows", HTMLElement).replaceChildren(...rows);
  reveal("options", rows.length > 0);
}

/** The list of recent fouls. */
export class FoulList {
  /** @type {{at: number, time: number}[]} The game times of the last seconds of wall time. */
  #recent = [];
  #listed = "";

  /** After a seek, the fouls that were skipped are not listed. */
  reset() {
    this.#recent = [];
  }

  /**
   * @param {GameEvent[]} events
   * @param {number} time The game's.
   * @param {number} now Wall time, in milliseconds.
   */
  show(events, time, now) {
    this.#recent.push({ at: now, time });
    while (this.#recent.length > 1 && this.#recent[1].at < now - 1000 * FOUL_SECONDS) this.#recent.shift();
    const since = Math.min(this.#recent[0].time, time - FOUL_SECONDS);
    const fouls = events.filter((event) => event.kind === "foul" && event.time > since && event.time <= time);
    const items = fouls.slice(-MAX_FOULS_LISTED).map((foul) => [foul.text, SIDES[foul.side]]);
    if (fouls.length > items.length) items.unshift([`${fouls.length - items.length} more fouls`, ""]);
    if (JSON.stringify(items) === this.#listed) return;
    this.#listed = JSON.stringify(items);
    element("fouls", HTMLElement).replaceChildren(...items.map(([text, side]) => create("li", text, side)));
  }
}

/** The scoreboard, the list of players, and the picked player's panel. */
export class Panels {
  /** @type {{frame: Frame | null, picked: string}} */
  #shown = { frame: null, picked: "" };
  #roster = "";
  #outline;

  /** @param {Outline} outline */
  constructor(outline) {
    this.#outline = outline;
  }

  /**
   * @param {Frame} frame
   * @param {string} picked
   * @param {boolean} isFullTime
   */
  show(frame, picked, isFullTime) {
    write("mode", isFullTime ? "full time" : describeMode(frame));
    if (frame === this.#shown.frame && picked === this.#shown.picked) return;
    this.#shown = { frame, picked };
    write("left-name", frame.teams[0]);
    write("right-name", frame.teams[1]);
    write("score", frame.score.join(" : "));
    write("clock", formatTime(frame.clock, 1));
    this.#showRoster(frame, picked);
    const player = frame.players.find((player) => keyOf(player) === picked);
    reveal("mind", Boolean(player));
    if (player) showPlayer(player, frame, this.#outline);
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
