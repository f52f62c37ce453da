// The viewer on running games and trials.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { after, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import {
  browser,
  browserProfile,
  eventually,
  isBlue,
  open,
  pixels,
  postStatus,
  RABONA,
  run,
  shows,
  start,
  withoutWebGl,
} from "./support.js";

after(() => browser.close());

const DUEL = ["match", "--players", "1", "--watch"];
const status = async (address) => (await fetch(`${address}api/frame`)).json();
const playback = (address, change) => postStatus(`${address}api/playback`, change);

/** Starts a game and pauses it, so that a slow browser misses none of it. */
async function startPaused(t, args) {
  const game = await start(t, args);
  await playback(game.address, { paused: true });
  return game;
}

test("a live match draws, advances, and shows a picked player's beliefs", async (t) => {
  const { address } = await start(t, ["match", "--watch"]);
  const page = await open(t, address);
  await shows(page, "left-name", "Rabona");
  await shows(page, "clock", /0:0[1-9]|0:[1-5]/);
  const grass = await pixels(page, "view", (red, green, blue) => green > 1.5 * red && green > 1.5 * blue);
  assert.ok(grass.length > 60_000, "grass");
  await page.selectOption("#player", "left 1");
  await shows(page, "mind-facts", /rolekeeper.*believes.*cm off/);
  await page.click("#drop-ball");
  await shows(page, "mode", "play on");
  await page.finish();
});

test("two tabs share one pause, which outlives a reload and the tabs", async (t) => {
  const { address } = await start(t, DUEL);
  const [first, second] = [await open(t, address), await open(t, address)];
  await shows(first, "left-name", "Rabona");
  await first.click("#pause");
  await shows(second, "pause", "Play");
  await first.selectOption("#speed", "2");
  await eventually(async () => (await second.inputValue("#speed")) === "2");
  const { time } = await status(address);
  await first.finish();
  await second.reload();
  await shows(second, "notice", "Paused");
  await second.finish();
  const third = await open(t, address);
  await shows(third, "pause", "Play");
  assert.ok((await status(address)).time < time + 0.05);
  await third.click("#pause");
  await eventually(async () => (await status(address)).time > time + 1);
  await third.finish();
});

test("Space pauses whatever has the focus, and a kick-off is for the start of a half", async (t) => {
  const { address } = await startPaused(t, DUEL);
  const page = await open(t, address);
  const orders = [];
  page.on("request", (request) => request.url().endsWith("trainer") && orders.push(request));
  await page.click("#kick-off");
  await page.keyboard.press("Space");
  await eventually(async () => (await status(address)).mode === "PlayOn");
  await page.keyboard.press("Space");
  await shows(page, "notice", "Paused");
  assert.equal(orders.length, 1);
  await eventually(() => page.isDisabled("#kick-off"));
  assert.equal(await postStatus(`${address}api/trainer`, { order: "kick-off" }), 409);
  await page.finish();
});

test("a game with another process says that it cannot be paused, and goes on", async (t) => {
  const { address } = await start(t, [...DUEL, "--right", `'${RABONA}' agent --port {agent_port} --team Other`]);
  const page = await open(t, address);
  await shows(page, "right-name", "Other");
  await page.click("#pause");
  await shows(page, "notice", "cannot be paused");
  const clock = await page.textContent("#clock");
  await eventually(async () => (await page.textContent("#clock")) !== clock);
  await page.finish();
});

test("a page that missed the last frames still shows full time and the final score", async (t) => {
  const { address, child } = await startPaused(t, [...DUEL, "--right", "random", "--seconds", "60"]);
  const page = await open(t, address);
  await shows(page, "notice", "Paused");
  await page.route("**/api/frame", (route) => route.abort());
  await playback(address, { paused: false, speed: 100 });
  assert.deepEqual(await once(child, "exit"), [0, null]);
  await shows(page, "notice.done", "Full time");
  await shows(page, "scoreboard", /[1-9] : 0.*1:00\.0 full time/s);
  const [goals] = (await page.textContent("#score")).split(" ");
  assert.equal(await page.locator("#event-list .goal").count(), Number(goals));
  await page.finish();
});

test("a failed request, a stalled process and a killed one all look different", async (t) => {
  const { address, child } = await start(t, DUEL);
  const page = await open(t, address, (page) => page.route("**/api/frame", (route) => route.abort(), { times: 2 }));
  await shows(page, "left-name", "Rabona");
  child.kill("SIGSTOP");
  await shows(page, "notice.warning", "stalled");
  child.kill("SIGCONT");
  await page.locator("#notice").waitFor({ state: "hidden" });
  child.kill("SIGKILL");
  await shows(page, "notice.failure", "the process is gone");
  await page.finish();
});

test("a live game lists its events and statistics, and shows an event again", async (t) => {
  const { address } = await start(t, [...DUEL, "--right", "random", "--seconds", "6000"]);
  await playback(address, { speed: 100 });
  await eventually(async () => (await status(address))?.score[0] > 0);
  await playback(address, { paused: true });
  const page = await open(t, address);
  await page.locator("#event-list .goal").first().click();
  await shows(page, "focus", /Replay of .* Goal for Rabona, 1:0/);
  await page.locator("#focus").waitFor({ state: "hidden" });
  await shows(page, "notice", "Paused");
  await page.click("[data-tab=statistics]");
  await shows(page, "statistics", /goals[1-9].*possession/);
  await page.finish();
});

/** Plays a duel up to its first goal, and pauses it. */
async function untilGoal(address) {
  await playback(address, { speed: 4 });
  await eventually(async () => (await status(address))?.score[0] > 0);
  await playback(address, { paused: true });
}

test("a match that ends during an event's replay shows that and then full time", async (t) => {
  const { address, child } = await start(t, [...DUEL, "--right", "random", "--seconds", "120"]);
  await untilGoal(address);
  const page = await open(t, address, withoutWebGl);
  const goal = page.locator("#event-list .goal").first();
  await page.route("**/api/chunk/*", (route) => route.abort());
  await goal.click();
  await shows(page, "notice", "cannot be loaded");
  await playback(address, { paused: false, speed: 100 });
  await once(child, "exit");
  await shows(page, "notice.done", "Full time");
  // New events have been listed since, and have left the focus where it was.
  assert.ok(await goal.evaluate((button) => button === document.activeElement));
  await goal.click();
  await shows(page, "notice", "The command has ended");
  await page.finish();
});

test("at a terminal, a finished match stays watchable until Ctrl-C", async (t) => {
  const command = [RABONA, ...DUEL, "--right", "random", "--seconds", "60"];
  const inTerminal = "import os, pty, sys; sys.exit(os.waitstatus_to_exitcode(pty.spawn(sys.argv[1:])))";
  const terminal = spawn("python3", ["-c", inTerminal, ...command], { stdio: ["pipe", "pipe", "inherit"] });
  t.after(() => terminal.kill("SIGKILL"));
  let output = "";
  createInterface(terminal.stdout).on("line", (line) => {
    output += `${line}\n`;
  });
  await eventually(() => /Watch at/.test(output));
  const [, address] = output.match(/Watch at (\S+)/);
  await playback(address, { speed: 100 });
  await eventually(() => /goals.*until Ctrl-C/s.test(output));
  const page = await open(t, address, withoutWebGl);
  await shows(page, "notice.done", "Full time");
  const chunk = page.waitForResponse("**/api/chunk/*");
  await page.locator("#event-list .goal").first().click();
  await shows(page, "focus", "Replay of");
  assert.ok((await chunk).ok());
  terminal.stdin.write("\x03");
  assert.deepEqual(await once(terminal, "exit"), [0, null]);
  await page.finish();
});

test("eight tabs all follow a game, and all learn of its end", async (t) => {
  const { address, child } = await startPaused(t, [...DUEL, "--seconds", "4"]);
  const [profile, tabs] = [await browserProfile(t), []];
  while (tabs.length < 8) {
    tabs.push(await open(t, address, withoutWebGl, profile));
    await shows(tabs.at(-1), "notice", "Paused");
  }
  await tabs.shift().finish();
  await playback(address, { paused: false });
  await once(child, "exit");
  for (const tab of tabs) await shows(tab, "notice.done", "Full time");
});

test("a tab does not mix its game with the next one on its port", async (t) => {
  const { address, child } = await start(t, DUEL);
  const page = await open(t, address, withoutWebGl);
  await shows(page, "left-name", "Rabona");
  child.kill("SIGKILL");
  await once(child, "exit");
  await start(t, [...DUEL, "--watch-port", new URL(address).port]);
  await shows(page, "notice", "Another command now serves this address");
  await page.finish();
});

test("a watched evaluation counts each rate as the terminal does", async (t) => {
  const args = ["eval", "goalkeeping", "--episodes", "6"];
  const { address } = await startPaused(t, [...args, "--watch"]);
  const page = await open(t, address, withoutWebGl);
  await shows(page, "notice", "Paused");
  await playback(address, { paused: false, speed: 100 });
  await shows(page, "notice", "Finished");
  const caption = await page.textContent("#caption-result");
  const tally = (name) =>
    caption
      .match(new RegExp(`${name}: (\\d+) of (\\d+)`))
      .slice(1)
      .map(Number);
  const { counts } = JSON.parse(run(...args, "--json"));
  assert.deepEqual(
    [tally("success_rate")[1], tally("close_save_rate")[1]],
    [counts.success_rate, 6 - counts.success_rate],
  );
  await page.finish();
});

test("a close-up steps through its frames both ways, and restarts its trial", async (t) => {
  const { address } = await start(t, ["motion", "play", "get_up_back", "--watch"]);
  await playback(address, { speed: 4 });
  await eventually(async () => {
    await playback(address, { paused: false });
    await sleep(100);
    await playback(address, { paused: true });
    const { time, live } = (await status(address)) ?? {};
    const since = live?.caption.since;
    return since > 0 && time > since + 0.2 && time < since + 1.5;
  });
  const page = await open(t, address, withoutWebGl);
  await shows(page, "notice", "Paused");
  const { time, live } = await status(address);
  const isAt = (moment) => shows(page, "position", new RegExp(`^${(moment - live.caption.since).toFixed(2)} s$`));
  await isAt(time);
  await page.click("#forward");
  await isAt(time + 0.04);
  for (let step = 0; step < 3; step++) await page.keyboard.press("ArrowLeft");
  await isAt(time - 0.08);
  await page.click("#restart");
  await isAt(live.caption.since);
  await page.click("#pause");
  await eventually(async () => (await status(address)).time > time + 1);
  await page.finish();
});

for (const [args, title, result] of [
  [["motion", "play", "get_up_back"], "get_up_back, type 0", "upright"],
  [["eval", "get-up"], "get-up", /\d/],
]) {
  test(`${args.join(" ")} shows the robot close up, with a caption and no score`, async (t) => {
    const page = await open(t, (await start(t, [...args, "--watch"])).address);
    await shows(page, "caption-title", title);
    await shows(page, "caption-result", result);
    assert.ok(await page.isHidden("#score"));
    await page.click("#pause");
    await eventually(async () => (await pixels(page, "view", isBlue)).length > 500);
    await page.finish();
  });
}

test("a team's name stays text, and a server that goes is no full time", async (t) => {
  const serve = ["serve", "--agent-port", "0", "--monitor-port", "0"];
  const { groups, child } = await start(t, serve, /agents at \S+:(\d+) .* at \S+:(\d+)/);
  const name = "<img/src=x>&lt";
  await start(t, ["agent", "--port", groups[0], "--team", name], /plays on/);
  const page = await open(t, (await start(t, ["watch", "--port", groups[1]])).address);
  await shows(page, "left-name", name);
  await page.click("#kick-off");
  await shows(page, "mode", `kick off: ${name}`);
  assert.equal(await page.locator("img").count(), 0);
  child.kill("SIGSTOP");
  await shows(page, "notice.warning", "The game has stalled");
  child.kill("SIGKILL");
  await shows(page, "notice.failure", /before (full time|its end)/);
  await page.finish();
});

test("no other site's page can drive the trainer", async (t) => {
  const { address } = await start(t, DUEL);
  const status = (headers) => postStatus(`${address}api/trainer`, { order: "drop-ball" }, headers);
  assert.equal(await status({ origin: "http://example.com" }), 403);
  assert.equal(await status({ origin: "http://example.com", host: "example.com" }), 403);
  assert.equal(await status({ "content-type": "text/plain" }), 415);
  assert.equal(await status({ origin: address.slice(0, -1) }), 204);
});
