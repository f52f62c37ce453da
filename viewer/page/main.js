/** @import { GameEvent, Outline } from "./types" */
import { hasNewAddress, readAddress, writeAddress } from "./address.js";
import { insist, isReplaced } from "./api.js";
import { choice, element, explain, formatTime, keyOf, message, onButtons, onKey, reveal, SIDES, write } from "./dom.js";
import { GameView, isAboutBall } from "./game-view.js";
import { FoulList, Panels } from "./panels.js";
import { ReportTabs } from "./report.js";
import { Session } from "./session.js";
import { Timeline } from "./timeline.js";

/** A pointer that moves farther between press and release has dragged, in pixels. */
const DRAG_PIXELS = 5;
/** One picture advances a replay by no more, in seconds, so a hidden page goes on from where it was. */
const MAX_STEP_SECONDS = 0.5;
const REPLACED = "Another command now serves this address. Reload to see what it shows";

/** @type {Outline} */
const outline = await insist("outline", (reason) => explain("notice", reason, "failure"));
const controls = outline.controls ?? { speed: true, pause: true, trainer: false, closeUp: false };
const session = new Session(outline);
const { live } = session;
const recording = session.replay;
let picked = "";

reveal("scoreboard", !controls.closeUp);
reveal("caption", controls.closeUp);
reveal("tabs", !controls.closeUp);
reveal("side", !controls.closeUp);
reveal("mark-legend", Boolean(recording));
reveal("restart", controls.closeUp);
reveal("trainer", controls.trainer);
reveal("all-games", Boolean(location.search));

const canvas = element("view", HTMLCanvasElement);
const view = new GameView(canvas, outline);
const panels = new Panels(outline);
const fouls = new FoulList();
const tabs = new ReportTabs(outline.pitch, showEvent);
const timeline = recording && new Timeline(session, recording, showEvent);
const setCamera = choice("camera", (name) => view.setCamera(name));
setCamera("follow");
if (controls.closeUp) tabs.open("legend");

/** @param {GameEvent} event */
function showEvent(event) {
  session.show(event);
  if (event.unum && !isAboutBall(event)) picked = keyOf(event);
  canvas.scrollIntoView({ block: "nearest" });
}

/** @param {string} key */
function pick(key) {
  picked = key;
  if (recording) session.leaveEvent();
}

function followAddress() {
  const address = readAddress();
  pick(address.picked);
  if (!recording || address.time === null) return;
  session.seek(address.time);
  recording.paused = true;
}
followAddress();

element("pause", HTMLElement).addEventListener("click", () => session.feed.togglePause());
onKey(" ", (event) => event.repeat || session.feed.togglePause());
element("back", HTMLElement).addEventListener("click", () => session.step(-1));
element("forward", HTMLElement).addEventListener("click", () => session.step(1));
onKey("ArrowLeft", () => session.step(-1));
onKey("ArrowRight", () => session.step(1));
element("restart", HTMLElement).addEventListener("click", () => session.restart());
element("go-live", HTMLElement).addEventListener("click", () => session.leaveEvent());
onButtons("order", (order) => live?.order(order));
const speed = element("speed", HTMLSelectElement);
speed.addEventListener("change", () => session.feed.setSpeed(Number(speed.value)));
const roster = element("player", HTMLSelectElement);
roster.addEventListener("change", () => pick(roster.value));

let [pressX, pressY] = [0, 0];
canvas.addEventListener("pointerdown", ({ x, y }) => {
  [pressX, pressY] = [x, y];
});
canvas.addEventListener("pointerup", ({ x, y }) => {
  if (Math.hypot(x - pressX, y - pressY) < DRAG_PIXELS) pick(view.robotAt(x, y));
});

/** @param {string | undefined} mode The present play mode. */
function showControls(mode) {
  const { feed, replay } = session;
  const isRunning = feed === live && !live.ending;
  write("pause", recording?.isAtEnd ? "Play again" : feed.paused ? "Play" : "Pause");
  element("pause", HTMLButtonElement).disabled = speed.disabled = !replay && !isRunning;
  element("kick-off", HTMLButtonElement).disabled = !isRunning || mode !== "BeforeKickOff";
  element("drop-ball", HTMLButtonElement).disabled = !isRunning;
  reveal("go-live", Boolean(live && replay));
  reveal("speed", controls.speed || Boolean(replay));
  if (Number(speed.value) !== feed.speed) speed.value = String(feed.speed);
}

function showMessages() {
  const { feed, event } = session;
  const notice = isReplaced() ? { text: REPLACED, tone: "failure" } : feed.notice;
  explain("notice", notice?.text ?? "", notice?.tone);
  const heading = event && `${live ? "Replay of " : ""}${formatTime(event.clock)}`;
  message("focus", event ? `${heading} \u00b7 ${event.text}` : "", SIDES[event?.side ?? 0]);
  if (!live || !controls.closeUp) return;
  write("position", `${Math.max((session.replay ?? live).time - live.caption.since, 0).toFixed(2)} s`);
  write("caption-title", live.caption.title);
  write("caption-result", live.caption.result);
  reveal("side", Boolean(picked));
}

let last = { at: performance.now(), time: 0, feed: session.feed };

/** @param {number} now */
function draw(now) {
  if (hasNewAddress()) followAddress();
  const seconds = Math.min(Math.max(now - last.at, 0) / 1000, MAX_STEP_SECONDS);
  const hasSought = session.feed !== last.feed || (session.replay?.time ?? 0) !== last.time;
  if (hasSought) fouls.reset();
  const moment = session.advance(seconds);
  last = { at: now, time: session.replay?.time ?? 0, feed: session.feed };
  if (moment) {
    panels.show(moment.frame, picked, session.feed === live && live.isFinished);
    fouls.show(session.report.events, moment.frame.time, now);
  }
  tabs.show(session.report, moment?.frame.time, session.event);
  timeline?.show();
  showControls(moment?.frame.mode);
  showMessages();
  writeAddress(recording?.time ?? null, picked);
  view.draw(moment, picked, session.event, seconds);
  requestAnimationFrame(draw);
}
requestAnimationFrame(draw);
