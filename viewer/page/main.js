/** @import { Feed, Frame, Outline } from "./types" */
import { element, onButtons, write } from "./dom.js";
import { LiveFeed, post } from "./live.js";
import { Panels } from "./panels.js";
import { ReplayFeed } from "./replay.js";
import { Stage } from "./stage.js";
import { Timeline } from "./timeline.js";

/** A pointer that moves farther between press and release has dragged, in pixels. */
const DRAG_PIXELS = 5;
/** A page that was hidden goes on from where it was, in seconds. */
const LONGEST_STEP = 0.5;

/** @type {Outline} */
const outline = await (await fetch("api/outline")).json();
const controls = outline.controls ?? { speed: true, pause: true, trainer: false };
const replay = outline.recording && new ReplayFeed(outline.recording);
/** @type {Feed} */
const feed = replay ?? new LiveFeed(controls);
const canvas = element("view", HTMLCanvasElement);
const stage = new Stage(canvas, outline);
const panels = new Panels();
const timeline = replay && new Timeline(replay);
let picked = "";

/** @param {string} name */
function setCamera(name) {
  stage.setCamera(name);
  for (const button of cameraButtons) button.ariaPressed = String(button.dataset.camera === name);
}
const cameraButtons = onButtons("camera", setCamera);
setCamera("follow");

function togglePause() {
  feed.paused = !feed.paused;
}
element("pause", HTMLElement).addEventListener("click", togglePause);
addEventListener("keydown", (event) => {
  if (event.key === " " && event.target === document.body) togglePause();
});

const speed = element("speed", HTMLSelectElement);
speed.hidden = !controls.speed;
speed.addEventListener("change", () => {
  feed.speed = Number(speed.value);
});

element("trainer", HTMLElement).hidden = !controls.trainer;
onButtons("order", (order) => post("api/trainer", { order }));

const roster = element("player", HTMLSelectElement);
roster.addEventListener("change", () => {
  picked = roster.value;
});
let [pressX, pressY] = [0, 0];
canvas.addEventListener("pointerdown", ({ x, y }) => {
  [pressX, pressY] = [x, y];
});
canvas.addEventListener("pointerup", ({ x, y }) => {
  if (Math.hypot(x - pressX, y - pressY) < DRAG_PIXELS) picked = stage.robotAt(x, y);
});

/** @type {{frame: Frame | null, picked: string, at: number}} */
let shown = { frame: null, picked, at: performance.now() };

/** @param {number} now */
function draw(now) {
  const seconds = Math.min(Math.max(now - shown.at, 0) / 1000, LONGEST_STEP);
  const moment = feed.advance(seconds);
  const frame = moment?.frame ?? shown.frame;
  if (frame && (frame !== shown.frame || picked !== shown.picked)) panels.show(frame, picked);
  shown = { frame, picked, at: now };
  write("pause", feed.paused ? "Play" : "Pause");
  write("notice", feed.notice);
  element("notice", HTMLElement).hidden = !feed.notice;
  timeline?.show();
  stage.draw(moment, picked, seconds);
  requestAnimationFrame(draw);
}
requestAnimationFrame(draw);
