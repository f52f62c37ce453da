/** @import { Joint } from "./keyframes.js" */
/** @import { DiskState, Draft, EditorOutline, Finding, Preview } from "./types" */
import { ask, insist, isReplaced, RETRY_MILLISECONDS, reasonOf, sleep } from "../api.js";
import { choice, create, element, explain, message, withCode, write } from "../dom.js";
import { DiskSync } from "./disk.js";
import { EditHistory } from "./history.js";
import { withIds } from "./identify.js";
import { JobPanel } from "./jobs.js";
import { clearAngle, endTimes, jointsOf, poseAt, setAngle } from "./keyframes.js";
import { KickPanel } from "./kick.js";
import { LatestAnswer } from "./latest.js";
import { PreviewPlayer } from "./player.js";
import { JointPlot } from "./plots.js";
import { PoseView } from "./pose-view.js";
import { Sliders } from "./sliders.js";
import { EditStore } from "./store.js";
import { KeyframeStrip } from "./strip.js";
import { framesAt, TwinView } from "./twin-view.js";

/** One picture advances the preview by no more, in seconds, so a slow machine still shows the motion. */
const MAX_STEP_SECONDS = 0.2;
const CONNECTION_LOST =
  "The connection to Rabona is lost. Your edits are kept in this browser; run the same command again to go on.";
const REPLACED =
  "Another command now serves this address. Your edits are kept in this browser; run the earlier command again on this port to go on, or reload for the new one.";
const MORE_LEFT = "Another closed tab has left unsaved edits of this file too. They open in the next new tab.";
/** A roll off the side has done its part once one of the other get-ups can take over. */
const ROLLED_OVER = ["front", "back"];
const STORAGE_REFUSED = "The browser refuses to store your edits, so save before you reload.";

/** @type {(reason: string) => void} */
const complain = (reason) => explain("problem", reason);
/** @type {EditorOutline} */
const outline = await insist("outline", complain);
const joints = jointsOf(outline.body.parts);
const store = new EditStore(outline.path);
const history = await openHistory();
const disk = new DiskSync(history);
/** @type {LatestAnswer<Preview>} */
const previews = new LatestAnswer(history, "preview", 0);
const start = element("start", HTMLSelectElement);
start.addEventListener("change", () => {
  const isImplied = start.value === outline.start && !history.saved.draft.settings.posture;
  history.change(({ settings }) => {
    if (isImplied) delete settings.posture;
    else settings.posture = start.value;
  });
});
document.title = `${outline.label} \u00b7 Rabona`;
write("file", `${outline.label}, type ${outline.body.name}`);

let isMirrored = false;
const setSides = choice("sides", (sides) => {
  isMirrored = sides === "both";
});
setSides("one");

const player = new PreviewPlayer();
const plot = new JointPlot(joints);
const strip = new KeyframeStrip(history, selectKeyframe);
const kick = new KickPanel(history, outline);
const jobs = new JobPanel(history, outline.start);
const twinView = new TwinView(element("twin-view", HTMLCanvasElement), outline);
const poseView = new PoseView(element("pose-view", HTMLCanvasElement), outline, {
  pose: (angles, before) => {
    const moved = joints.filter(({ hinge }) => angles[hinge.index] !== before[hinge.index]);
    setAngles(new Map(moved.map((joint) => [joint, angles[joint.hinge.index]])), "drag");
  },
  ball: (position) => kick.placeBall(position),
  end: () => history.endGesture(),
});
const sliders = new Sliders(joints, {
  set: (joint, degrees) => setAngles(new Map([[joint, degrees]]), joint.name),
  clear: (joint) => history.change((draft) => clearAngle(draft.keyframes[history.selected], joint, isMirrored)),
  end: () => history.endGesture(),
});

element("undo", HTMLElement).addEventListener("click", () => history.undo());
element("redo", HTMLElement).addEventListener("click", () => history.redo());
element("save", HTMLElement).addEventListener("click", () => disk.save());
addEventListener("keydown", (event) => {
  const key = event.key.toLowerCase();
  if (!(event.ctrlKey || event.metaKey) || !["s", "y", "z"].includes(key)) return;
  event.preventDefault();
  // A field that is being typed into hands its value over first.
  if (event.target instanceof HTMLInputElement) event.target.blur();
  if (key === "s") disk.save();
  else if (key === "y" || event.shiftKey) history.redo();
  else history.undo();
});

const templates = element("template", HTMLSelectElement);
let templateProblem = "";
templates.append(...outline.templates.map((name) => new Option(name)));
templates.addEventListener("change", async () => {
  const name = templates.value;
  [templates.value, templateProblem] = ["", ""];
  try {
    history.replace(withIds(await ask(`template/${encodeURIComponent(name)}`)));
  } catch (error) {
    templateProblem = `Not started from ${name}: ${reasonOf(error)}`;
  }
});

/** @returns {Promise<EditHistory>} The one stored in the browser, or else a new one for the file. */
async function openHistory() {
  const stored = await store.open();
  if (stored) return new EditHistory(store, stored);
  for (;;) {
    /** @type {DiskState} */
    const { draft, error } = await insist("file", complain);
    if (draft) return EditHistory.of(store, draft);
    complain(error ?? `${outline.label} has been removed`);
    await sleep(RETRY_MILLISECONDS);
  }
}

/**
 * @param {Map<Joint, number>} angles
 * @param {string} gesture
 */
function setAngles(angles, gesture) {
  history.change((draft) => {
    for (const [joint, degrees] of angles) {
      setAngle(draft.keyframes[history.selected], joint, degrees, isMirrored);
      plot.limb.value = joint.limb;
    }
  }, gesture);
}

/** @param {number} index */
function selectKeyframe(index) {
  history.select(index);
  player.seek(endTimes(history.draft)[history.selected]);
}

/** @param {Finding[]} findings */
function listFindings(findings) {
  const items = findings.map(({ severity, keyframe, text }) => {
    const button = create("button", "", severity === "error" ? "bad" : "note");
    button.append(...withCode(`Keyframe ${keyframe + 1}: ${text}`));
    button.addEventListener("click", () => selectKeyframe(keyframe));
    const item = create("li", "");
    item.append(button);
    return item;
  });
  const clean = create("li", "No problems in the keyframes.", "good");
  element("findings", HTMLElement).replaceChildren(...(items.length ? items : [clean]));
}

/**
 * @param {Draft} draft
 * @returns {string}
 */
function postureOf(draft) {
  return draft.settings.posture ?? outline.start;
}

function showStatus() {
  const problems = [
    isReplaced() ? REPLACED : !disk.isConnected && CONNECTION_LOST,
    store.hasFailed && STORAGE_REFUSED,
    store.hasMoreLeft && MORE_LEFT,
  ];
  complain([...new Set([...problems, disk.problem, templateProblem, previews.problem])].filter(Boolean).join("\n"));
  message("saved", disk.isSaved ? "Saved" : "Unsaved changes", disk.isSaved ? "hint" : "note");
  const posture = postureOf(history.draft);
  if (start.value !== posture) start.value = posture;
  start.disabled = kick.isKick && posture === "standing";
  element("undo", HTMLButtonElement).disabled = !history.canUndo;
  element("redo", HTMLButtonElement).disabled = !history.canRedo;
  write("pose-title", `Pose of keyframe ${history.selected + 1}`);
}

/** @param {Preview} preview */
function showPose(preview) {
  const { draft, selected } = history;
  const angles = poseAt(draft, selected, joints, preview.startAngles);
  const [frame] = framesAt(preview, endTimes(draft)[selected]);
  // Neither a kick nor a motion from the ground keeps a foot flat, so the twin says how the torso lies.
  const rotation = postureOf(previews.answered ?? draft) === "standing" && !kick.isKick ? null : frame.rotation;
  const collisions = preview.poseCollisions[selected] ?? [];
  poseView.draw({ angles, collisions, rotation, ball: kick.ball });
  sliders.show(draft.keyframes[selected], angles);
  const balance = `Centre of mass ${poseView.isBalanced ? "over" : "outside"} the support`;
  const isSound = poseView.isBalanced && collisions.length === 0;
  message("balance", balance + (collisions.length ? "; self-collision" : ""), isSound ? "good" : "bad");
}

/** @param {Preview} preview */
function showResult({ posture, frames }) {
  const draft = previews.answered ?? history.draft;
  const collision = frames.find((frame) => frame.collisions.length > 0);
  const hasRolled = postureOf(draft) === "left" && ROLLED_OVER.includes(posture);
  const lying = hasRolled ? `on its ${posture}, ready to get up` : `down: ${posture}`;
  const ending = `${Math.max(...endTimes(draft)).toFixed(2)} s; ends ${posture === "upright" ? posture : lying}`;
  const isSound = (posture === "upright" || hasRolled) && !collision;
  const text = ending + (collision ? `; self-collision at ${collision.time} s` : "");
  if (previews.problem) message("result", "This is an earlier version", "bad");
  else message("result", text, isSound ? "good" : "note");
}

/** @type {{at: number, preview: Preview | null}} */
let last = { at: performance.now(), preview: null };

/** @param {number} now */
function draw(now) {
  previews.refresh();
  const preview = previews.value;
  if (preview) {
    player.advance(preview, Math.min(Math.max(now - last.at, 0) / 1000, MAX_STEP_SECONDS));
    if (preview !== last.preview) listFindings(preview.findings);
    showPose(preview);
    showResult(preview);
    twinView.draw(preview, player.time);
    plot.show(preview, endTimes(history.draft), player.time);
  }
  strip.show(preview?.findings ?? [], player);
  kick.show(preview);
  jobs.show();
  disk.show();
  showStatus();
  last = { at: now, preview };
  requestAnimationFrame(draw);
}
requestAnimationFrame(draw);
