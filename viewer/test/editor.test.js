// The motion editor.
import assert from "node:assert/strict";
import { once } from "node:events";
import { cpSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { after, test } from "node:test";
import { edit, field, hasValue, MOTIONS, NOD, read, save, select } from "./editor-support.js";
import {
  assertNoOverlap,
  browser,
  eventually,
  isBlue,
  isOrange,
  isRed,
  pixels,
  postStatus,
  run,
  scratch,
  shows,
  start,
} from "./support.js";

after(() => browser.close());

async function drag(page, from, [right, down]) {
  await page.mouse.move(from.x, from.y);
  await page.mouse.down();
  await page.mouse.move(from.x + right, from.y + down, { steps: 3 });
  await page.mouse.up();
}

test("a new motion is posed, timed and saved, passes the check, and plays", async (t) => {
  const { page, file } = await edit(t, "cheer.toml");
  await page.click("[data-sides=both]");
  await page.fill("[data-joint=right_shoulder_yaw] [type=range]", "-30");
  await page.fill(field("left_shoulder_pitch"), "80");
  await page.fill("#seconds", "0.8");
  await page.click("[data-edit=add]");
  await page.click("[data-sides=one]");
  await page.fill(field("left_elbow"), "-500");
  await page.click("[data-edit=copy]");
  await page.fill(field("left_elbow"), "-10");
  await page.click("[data-edit=earlier]");
  await page.click("[data-edit=delete]");
  await page.keyboard.press("Control+z");
  await page.click("#undo");
  await page.click("#redo");
  await shows(page, "result", "1.80 s; ends upright");
  await save(page);
  const keyframes = [
    "seconds = 0.8\nshoulder_pitch = 80\nshoulder_yaw = 30",
    "seconds = 0.5\nleft_elbow = -10",
    "seconds = 0.5\nleft_elbow = -90",
  ];
  assert.equal(read(file), `version = 1\n${keyframes.map((lines) => `\n[[keyframe]]\n${lines}\n`).join("")}`);
  assert.match(run("motion", "check", file), /^No problems/);
  const { seconds, posture } = JSON.parse(run("motion", "play", file, "--json"));
  assert.deepEqual([seconds, posture], [1.8, "upright"]);

  for (const width of [390, 900, 1400]) {
    await page.setViewportSize({ width, height: 700 });
    await assertNoOverlap(page, ["#file", "#file-actions", "#pose-view", "#twin-view", "#time", "#sliders", "#more"]);
  }
  await page.finish();
});

test("dragging poses a limb and retimes a keyframe, each as one step", async (t) => {
  const { page, file } = await edit(t, "reach.toml", { hasPictures: true });
  // The thighs are the lowest parts in the team's colour.
  const thigh = (await pixels(page, "pose-view", isBlue)).at(-150);
  await drag(page, thigh, [40, -30]);
  await save(page);
  assert.match(read(file), /hip_pitch = /);
  assert.doesNotMatch(read(file), /knee|shoulder/);
  await page.locator(".handle").scrollIntoViewIfNeeded();
  const { x, y } = await page.locator(".handle").boundingBox();
  await drag(page, { x: x + 3, y: y + 5 }, [-100, 0]);
  await eventually(async () => Number(await page.inputValue("#seconds")) < 0.3);
  for (let step = 0; step < 2; step++) await page.click("#undo");
  await save(page);
  assert.equal(read(file), "version = 1\n\n[[keyframe]]\nseconds = 0.5\n");
  await page.finish();
});

test("balance, self-collisions and findings show at their keyframes, from any posture", async (t) => {
  const text = `${NOD}\n[[keyframe]]\nseconds = 0.5\nhip_yaw_pitch = 0\nhip_roll = -25\n`;
  const { page } = await edit(t, "cross.toml", { text, hasPictures: true });
  await shows(page, "balance", /^Centre of mass over the support$/);
  assert.equal(await page.locator("#keyframes .faulty").textContent(), "2\n0.5 s");
  await page.locator("#findings button", { hasText: "Keyframe 2: self-collision" }).first().click();
  await shows(page, "balance", "self-collision");
  await shows(page, "position", "0.90 s");
  assert.ok((await pixels(page, "pose-view", isRed)).length > 300);
  await page.click("[data-edit=delete]");
  await page.fill(field("left_ankle_pitch"), "75");
  await page.fill(field("right_ankle_pitch"), "75");
  await shows(page, "balance", "outside the support");
  await page.selectOption("#start", "back");
  await shows(page, "result", "ends down: back");
  await page.selectOption("#template", "get_up_front");
  await shows(page, "result", "ends upright");
  assert.equal(await page.inputValue("#start"), "front");
  assert.equal(await page.locator("#plot polyline").count(), 12);
  await page.finish();
});

test("a kick shows its flight, has a ball to place, and its claim is tested", async (t) => {
  const { page, file } = await edit(t, "my_kick.toml", { args: ["--like", "kick"], hasPictures: true });
  await shows(page, "flight-text", /the ball goes \d/);
  await shows(page, "claim.good", "kicks it");
  const ball = await pixels(page, "pose-view", isOrange);
  await drag(page, ball[ball.length >> 1], [120, 20]);
  await shows(page, "flight-text", /is not hit|goes 0\./);
  await shows(page, "claim.bad", "kicks it");
  await save(page);
  assert.match(read(file), /^ball_ahead = 0\.[23]\d* +# m from the torso/m);
  await page.finish();
});

test("a motion is tried over noisy starts and tuned, and the result is offered", async (t) => {
  const text = read(join(MOTIONS, "../tuning/untuned/get_up_back.toml"));
  const { page, file } = await edit(t, "my_get_up_back.toml", { text });
  await page.fill("#trials", "4");
  await page.click("#try");
  await shows(page, "job", /Success rate: \d+ % of 4 starts/);
  await page.fill("#generations", "5000");
  await page.click("#tune");
  await shows(page, "job", /generation [1-9]\d* of 5000/);
  await page.click("#stop");
  await page.fill("#generations", "10");
  await page.click("#tune");
  await shows(page, "job", /Verdict against your motion: (better|unclear)/);
  await shows(page, "job-figures", "success_rate");
  await page.click("#use-tuned");
  await save(page);
  const comments = (text) => text.match(/#.*/g);
  assert.notEqual(read(file), text);
  assert.deepEqual(comments(read(file)), comments(text));
  await page.finish();
});

test("a result is called out of date if, and only if, the motion or its posture has changed", async (t) => {
  const { page } = await edit(t, "nod.toml", { text: NOD });
  await page.fill(field("left_elbow"), "-20");
  await page.fill(field("head_yaw"), "10");
  await page.fill("#trials", "1");
  await page.click("#try");
  await shows(page, "job", /^Success rate: 100 % of 1 starts\.$/);
  await page.selectOption("#start", "back");
  await shows(page, "job", "You have changed the motion since.");
  await page.selectOption("#start", "standing");
  await save(page);
  await shows(page, "job", /starts\.$/);
  await page.fill(field("head_yaw"), "11");
  await shows(page, "job", "You have changed the motion since.");
  await page.finish();
});

test("a copy of a get-up keeps its posture in its file, and is judged as that get-up is", async (t) => {
  for (const [like, posture, ending] of [
    ["get_up_back", "back", "ends upright"],
    ["get_up_side", "left", /ends on its (back|front), ready to get up/],
  ]) {
    const { page, file } = await edit(t, "my_rise.toml", { args: ["--like", like] });
    assert.match(read(file), new RegExp(`^posture = "${posture}"$`, "m"));
    await hasValue(page, "#start", posture);
    await shows(page, "result.good", ending);
    await page.fill("#trials", "2");
    await page.click("#try");
    await shows(page, "job", "Success rate: 100 %");
    await page.selectOption("#start", "front");
    await save(page);
    assert.match(read(file), /^posture = "front"$/m);
    await page.finish();
  }
});

test("a number field follows the keyframe after its own value has been typed again", async (t) => {
  const { page } = await edit(t, "nod.toml", { text: `${NOD}\n[[keyframe]]\nseconds = 1\nhead_pitch = 15\n` });
  await page.locator(field("head_pitch")).selectText();
  await page.keyboard.type("-20");
  await page.click("#keyframes > :nth-child(2) button");
  await hasValue(page, field("head_pitch"), "15");
  await page.finish();
});

test("a file that replaces our kick inherits its approach, as it does in the check", async (t) => {
  const shipped = read(join(MOTIONS, "type0/kick.toml"));
  const distance = Number(shipped.match(/^distance = (\S+)/m)[1]);
  const keyframes = shipped.slice(shipped.indexOf("[[keyframe]]"));
  for (const approach of ["[approach]\nhigh_from = 0\n\n", ""]) {
    const { page } = await edit(t, "kick.toml", { text: approach + keyframes });
    await shows(page, "claim.good", `claims a distance of ${Number(distance.toFixed(1))} m`);
    assert.equal(await page.inputValue("[name=distance]"), String(distance));
    assert.ok((await page.isChecked("#is-kick")) && (await page.isDisabled("#is-kick")));
    await page.finish();
  }
});

test("a first keyframe that is too quick is a finding, whose key is set as code", async (t) => {
  const { page } = await edit(t, "jerk.toml", { text: "[[keyframe]]\nseconds = 0.001\nshoulder_pitch = 80\n" });
  await shows(page, "findings .bad", /^Keyframe 1: shoulder_pitch moves 1\d\d\.\d degrees in 0.001 s, faster/);
  assert.equal(await page.textContent("#findings code"), "shoulder_pitch");
  await page.finish();
});

test("the dive's success rate says how many starts it is taken over", async (t) => {
  const { page } = await edit(t, "dive.toml");
  await page.fill("#trials", "10");
  await page.click("#try");
  await shows(page, "job", "Success rate");
  const [percent, counted, others] = (await page.textContent("#job")).match(/\d+/g).map(Number);
  assert.equal(counted + others, 10);
  assert.equal(percent, Math.round((100 * Math.round((percent * counted) / 100)) / counted));
  await page.finish();
});

test("Space ticks a box, blocks lie on the time axis, and sliders beside the robot", async (t) => {
  const durations = [0.5, 0.02, 1.48];
  const text = durations.map((seconds) => `[[keyframe]]\nseconds = ${seconds}\n`).join("");
  const { page } = await edit(t, "wait.toml", { text });
  for (const width of [700, 900, 1400]) {
    await page.setViewportSize({ width, height: 700 });
    const [axis, pose, sliders] = await Promise.all(
      ["#ticks", "#pose-view", "#sliders"].map((selector) => page.locator(selector).boundingBox()),
    );
    const end = Number(await page.getAttribute("#seek", "max"));
    for (const [index, time] of [0.5, 0.52, 2].entries()) {
      const block = await page.locator("#keyframes > div").nth(index).boundingBox();
      assert.ok(Math.abs(block.x + block.width - axis.x - (axis.width * time) / end) < 1, `${time} s at ${width} px`);
    }
    assert.ok(Math.abs(sliders.y - pose.y) < 60, `the sliders at ${width} px`);
  }
  await select(page, 2);
  await hasValue(page, "#seconds", "0.02");
  await page.focus("#is-kick");
  await page.keyboard.press("Space");
  await page.locator("#kick").waitFor();
  await page.finish();
});

test("a text editor's change is loaded, or shown as a conflict if there are edits", async (t) => {
  const { page, file } = await edit(t, "nod.toml", { text: NOD });
  writeFileSync(file, NOD.replace("-20", "-25"));
  await hasValue(page, field("head_pitch"), "-25");

  await page.route("**/api/file", (route) => route.abort());
  await page.fill(field("head_pitch"), "-30");
  writeFileSync(file, NOD.replace("-20", "-35"));
  await page.click("#save");
  await shows(page, "problem", "Not saved: the file has changed on disk");
  assert.equal(read(file), NOD.replace("-20", "-35"));
  await page.unroute("**/api/file");
  await page.click("#take-theirs");
  await hasValue(page, field("head_pitch"), "-35");

  await page.click("#undo");
  writeFileSync(file, NOD.replace("head_pitch", "head_pich"));
  await shows(page, "conflict", "nod.toml:7: unknown joint head_pich");
  await page.click("#keep-mine");
  await shows(page, "saved", /^Saved/);
  assert.equal(read(file), NOD.replace("-20", "-30"));
  await page.finish();
});

test("neither a reload nor a lost connection loses an edit", async (t) => {
  const { page, file, address, child } = await edit(t, "nod.toml", { text: NOD });
  await page.fill(field("head_pitch"), "-30");
  await page.reload();
  await hasValue(page, field("head_pitch"), "-30");
  child.kill("SIGKILL");
  await once(child, "exit");
  await shows(page, "problem", "The connection to Rabona is lost");
  await page.fill("#seconds", "0.6");
  await page.click("#save");
  await shows(page, "problem", "Not saved");
  assert.equal((await start(t, ["motion", "edit", file])).address, address);
  await shows(page, "result", "0.60 s");
  await save(page);
  assert.equal(read(file), NOD.replace("-20", "-30").replace("0.40 ", "0.6  "));
  await page.finish();
});

/** Saves a file's draft as the page would, after `change`. Returns the status. */
async function saveDraft(address, change = () => {}, headers = { origin: address.slice(0, -1) }) {
  const { text, draft } = await (await fetch(`${address}api/file`)).json();
  change(draft);
  return postStatus(`${address}api/save`, { draft, expected: text }, headers);
}

test("each shipped motion is saved unchanged as the same bytes, and changed in just one line", async (t) => {
  const folder = scratch(t);
  cpSync(MOTIONS, folder, { recursive: true });
  const names = readdirSync(folder, { recursive: true });
  const isParameters = (name) => ["walk.toml", "skills.toml"].includes(basename(name));
  const motions = names.filter((name) => name.endsWith(".toml") && !isParameters(name));
  assert.ok(motions.length > 20);
  for (const name of motions) {
    const file = join(folder, name);
    const { address, child } = await start(t, ["motion", "edit", file]);
    assert.equal(await saveDraft(address), 200);
    assert.deepEqual(readFileSync(file), readFileSync(join(MOTIONS, name)), name);
    assert.equal(await saveDraft(address, (draft) => Object.assign(draft.keyframes[0], { seconds: 7 })), 200);
    assert.equal(read(file), read(join(MOTIONS, name)).replace(/^seconds = .*/m, "seconds = 7"), name);
    child.kill();
  }
});

test("only our page saves, only a valid motion, and only into that file", async (t) => {
  const folder = scratch(t);
  const [file, link] = [join(folder, "real.toml"), join(folder, "nod.toml")];
  writeFileSync(file, NOD, { mode: 0o600 });
  symlinkSync(file, link);
  const { address } = await start(t, ["motion", "edit", link]);
  const slower = (draft) => Object.assign(draft.keyframes[0], { seconds: 2 });
  assert.equal(await saveDraft(address, slower, { origin: "http://example.com" }), 403);
  assert.equal(await saveDraft(address, slower, {}), 403);
  assert.equal(await saveDraft(address, (draft) => Object.assign(draft.keyframes[0].angles, { "a\n[b]": 1 })), 422);
  assert.equal(read(file), NOD);
  assert.equal(await saveDraft(address, slower), 200);
  assert.equal(read(file), NOD.replace("0.40", "2   "));
  assert.ok(lstatSync(link).isSymbolicLink());
  assert.equal(statSync(file).mode & 0o777, 0o600);
  assert.deepEqual(readdirSync(folder), ["nod.toml", "real.toml"]);
});
