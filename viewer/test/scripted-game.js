// A recording of a scripted game, so that tests know what happens when and where.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";

const LYING = [0, Math.SQRT1_2, 0, Math.SQRT1_2];

function player(side, unum, [x, y], isDown = false) {
  const [position, rotation] = isDown
    ? [[x, y, 0.06], LYING]
    : [
        [x, y, 0.38],
        [0, 0, 0, 1],
      ];
  return { side, unum, type: 0, position, rotation, angles: Array(24).fill(0) };
}

/** Where a ball is that was kicked at `since`, and rolls out towards `to`. */
function rolling(time, since, from, to) {
  const share = 1 - Math.exp(-Math.max(time - since, 0) / 1.2);
  return from.map((start, axis) => start + share * (to[axis] - start));
}

/**
 * Blue 9 passes to 10 at 3 s. Blue 4 charges at 10 s, and Red 5 falls at 11 s, both far from the ball.
 * Blue 10 shoots at 20 s, Red's keeper dives at 21 s, and the ball goes in.
 */
export function frameAt(time) {
  const received = rolling(6, 3, [0, 0], [8, 0]);
  const [x, y] = time < 6 ? rolling(time, 3, [0, 0], [8, 0]) : rolling(time, 20, received, [17, 0]);
  const isGoal = x > 15.05;
  const striker = player(0, 9, [-0.3, 0]);
  const options = [
    { label: "pass", target: [8, 0], value: 0.31, chosen: true },
    { label: "dribble", target: [1, 1], value: 0.12, chosen: false },
  ];
  striker.mind = {
    pose: [-0.25, 0, 0],
    ball: [x, y],
    role: "on the ball",
    skill: "kick",
    target: [8, 0],
    path: [],
    options,
  };
  return {
    time,
    clock: time,
    mode: isGoal ? "Goal_Left" : "PlayOn",
    teams: ["Blue", "Red"],
    score: [Number(isGoal), 0],
    ball: [Math.min(x, 15.4), y, 0.042],
    fouls: time === 10 ? [{ kind: "charging", side: 0, unum: 4 }] : [],
    players: [
      player(0, 4, time < 10 ? [6, -7] : [0, -11]),
      striker,
      player(0, 10, [received[0], 0.3]),
      player(1, 1, [14.5, 0.8], time >= 21 && time < 23),
      player(1, 5, [-10, 8], time >= 11 && time < 13),
    ],
  };
}

/** `damaged` is the number of a chunk of 2 s. */
export function writeRecording(folder, { seconds = 30, frame = frameAt, finished = true, damaged, pitch } = {}) {
  const [index, chunks] = [[{ version: 2, pitch }], []];
  let offset = 0;
  for (let start = 0; start < seconds; start += 2) {
    const frames = Array.from({ length: 50 }, (_, step) => frame(Number((start + 0.04 * step).toFixed(2))));
    const gzip = gzipSync(frames.map((each) => `${JSON.stringify(each)}\n`).join(""));
    if (chunks.length === damaged) gzip.fill(0, 40, 80);
    index.push({ offset, bytes: gzip.length, start, end: frames.at(-1).time });
    chunks.push(gzip);
    offset += gzip.length;
  }
  if (finished) index.push({ finished });
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "frames.jsonl.gz"), Buffer.concat(chunks));
  writeFileSync(join(folder, "index.jsonl"), index.map((line) => `${JSON.stringify(line)}\n`).join(""));
  return folder;
}
