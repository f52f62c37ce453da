// The viewer on recordings.
import assert from "node:assert/strict";
import { join } from "node:path";
import { after, test } from "node:test";
import { frameAt, writeRecording } from "./scripted-game.js";
import {
  assertNoOverlap,
  browser,
  eventually,
  isBlue,
  isOrange,
  isRed,
  open,
  pixels,
  run,
  scratch,
  shows,
  start,
  withoutWebGl,
} from "./support.js";

after(() => browser.close());

const serve = async (t, folder) => (await start(t, ["replay", folder, "--watch"])).address;

/** The scripted game, paused at the moment in `hash`. */
async function openScripted(t, hash = "t=0", options = {}, prepare = undefined) {
  const page = await open(t, `${await serve(t, writeRecording(scratch(t), options))}#${hash}`, prepare);
  await shows(page, "left-name", "Blue");
  return page;
}

/** Waits until so many pixels of a colour are in the middle of the picture. */
async function showsInTheMiddle(page, holds, count) {
  const { x, y, width, height } = await page.locator("#view").boundingBox();
  const isCentral = (point) => Math.hypot(point.x - x - width / 2, point.y - y - height / 2) < 50;
  await eventually(async () => (await pixels(page, "view", holds)).filter(isCentral).length > count, `${holds}`);
}

test("a team's drawings are shown while they last, and a picked player's alone", async (t) => {
  const shapes = [
    { shape: "point" },
    { shape: "line", to: [1, -1] },
    { shape: "circle", radius: 2 },
    { shape: "text", text: "<b>a call</b>" },
  ];
  const frame = (time) => {
    const moment = frameAt(time);
    const shape = shapes[Math.floor(time)];
    moment.players[1].mind.drawings = shape && [{ ...shape, at: [-1, -0.5], colour: "#ff00ff" }];
    return moment;
  };
  const page = await openScripted(t, "t=5", { frame, seconds: 6 });
  const isMagenta = (red, green, blue) => red > 150 && blue > 150 && green < 80;
  const showsDrawing = (is) => eventually(async () => (await pixels(page, "view", isMagenta)).length > 3 === is);
  for (const index of shapes.keys()) {
    await page.fill("#seek", "5");
    await showsDrawing(false);
    await page.fill("#seek", String(index));
    await showsDrawing(true);
  }
  await page.selectOption("#player", { index: 1 });
  await showsDrawing(false);
  await page.selectOption("#player", { index: 2 });
  await showsDrawing(true);
  await page.finish();
});

test("a recorded match seeks, steps and jumps, and a click picks a player", async (t) => {
  const folder = scratch(t);
  run("match", "--players", "1", "--right", "random", "--seconds", "90", "--record", folder);
  const page = await open(t, `${await serve(t, folder)}#t=0`);
  await page.fill("#seek", "5");
  await shows(page, "clock", "0:02.0");
  for (let step = 0; step < 2; step++) await page.click("#forward");
  await shows(page, "clock", "0:02.1");
  await page.selectOption("#player", "left 9");
  await shows(page, "mind-facts", "on the ball");
  await showsInTheMiddle(page, isBlue, 20);
  const view = await page.locator("#view").boundingBox();
  await page.mouse.click(5, view.y + view.height - 5);
  await page.locator("#mind").waitFor({ state: "hidden" });
  await page.click("[data-camera=top]");
  await eventually(async () => (await pixels(page, "view", isBlue)).length > 0);
  const [badge] = await pixels(page, "view", isBlue);
  await page.mouse.click(badge.x, badge.y);
  await shows(page, "mind-title", "Rabona 9");
  await page.click("[data-jump=goal]");
  await shows(page, "score", "1 : 0");
  await page.finish();
});

test("a jump shows and names its event, also while another player is picked", async (t) => {
  const page = await openScripted(t, "t=0&player=left+9");
  await page.click("[data-jump=foul]");
  await shows(page, "focus", "Blue 4: foul, charging");
  await showsInTheMiddle(page, isBlue, 20);
  // It is only a second ahead.
  await page.click("[data-jump=fall]");
  await shows(page, "focus", "0:11 \u00b7 Red 5: fall");
  await showsInTheMiddle(page, isRed, 20);
  await page.click("[data-jump=goal]");
  await shows(page, "focus", "Goal for Blue, 1:0");
  await showsInTheMiddle(page, isOrange, 5);
  await page.finish();
});

test("the next fall is found from a pause less than 2 s before it", async (t) => {
  const frame = (time) => {
    const { players, ...rest } = frameAt(time);
    return { ...rest, players: [...players, { ...frameAt(time + 6).players[4], unum: 6, position: [-5, 0, 0.3] }] };
  };
  const page = await openScripted(t, "t=10", { frame });
  await page.click("[data-jump=fall]");
  await shows(page, "focus", "Red 5: fall");
  await page.click("[data-jump=fall]", { modifiers: ["Shift"] });
  await shows(page, "focus", "Red 6: fall");
  await page.finish();
});

test("Space pauses after a click, arrows step after a pick, and Alt+Left stays the browser's", async (t) => {
  const page = await openScripted(t, "t=1", { seconds: 200 });
  await page.click("#forward");
  await page.keyboard.press("Space");
  await shows(page, "pause", "Pause");
  await page.keyboard.press("Space");
  await shows(page, "pause", /^Play$/);
  await page.fill("#seek", "1");
  await page.focus("#player");
  await page.selectOption("#player", "left 9");
  await shows(page, "clock", "0:01.0");
  for (let step = 0; step < 5; step++) await page.keyboard.press("ArrowRight");
  await shows(page, "clock", "0:01.2");
  assert.equal(await page.inputValue("#player"), "left 9");
  const altLeft = { key: "ArrowLeft", altKey: true, cancelable: true, bubbles: true };
  assert.ok(await page.evaluate((init) => document.body.dispatchEvent(new KeyboardEvent("keydown", init)), altLeft));

  await eventually(() => page.url().endsWith("#t=1.20&player=left+9"));
  await page.reload();
  await shows(page, "clock", "0:01.2");
  await shows(page, "mind-title", "Blue 9");
  await page.finish();
});

test("the end of a recording says so, says if it was cut short, and starts again", async (t) => {
  for (const [finished, notice] of [
    [true, /^End of the recording$/],
    [false, "cut short"],
  ]) {
    const page = await openScripted(t, "t=29.6", { finished });
    await page.click("#pause");
    await shows(page, "notice", notice);
    await page.selectOption("#speed", "0.1");
    await page.getByText("Play again").click();
    await shows(page, "clock", /0:0\d/);
    await page.finish();
  }
});

test("a failed chunk is fetched again, and a damaged one is named and skipped", async (t) => {
  let isDown = true;
  const failing = (page) => page.route("**/api/chunk/1", (route) => (isDown ? route.abort() : route.fallback()));
  const page = await openScripted(t, "t=1.8", { damaged: 2 }, failing);
  await page.click("#pause");
  await shows(page, "notice", "cannot be loaded at 0:02; trying again");
  isDown = false;
  await shows(page, "notice", "damaged from 0:04 to 0:06");
  await shows(page, "clock", /0:0[6-9]|0:[12]/);
  await page.finish();
});

test("events, statistics, maps, options and the legend are shown, and a dive is called a dive", async (t) => {
  const page = await openScripted(t, "t=2&player=left+9");
  await shows(page, "options", /pass \(chosen\).*0\.310dribble.*0\.120/);
  await shows(page, "ticks", /0:00.*0:10.*0:20/);
  await shows(page, "position", "0:02 / 0:29");
  await shows(page, "event-list", /Blue 9: pass to 10.*Blue 10: shot, goal.*Red 1: dive/);
  await page.selectOption("#event-kind", "fall");
  await shows(page, "event-list", /^0:11Red 5: fall$/);
  await page.click("#event-list button");
  await shows(page, "clock", "0:11.0");
  await page.click("[data-tab=statistics]");
  await shows(page, "statistics", /BlueRedgoals10.*shots10.*passes10.*dives01/);
  await page.click("[data-tab=maps]");
  assert.equal(await page.locator("#pass-map circle").count(), 1);
  await page.click("#shot-map circle");
  await shows(page, "focus", "Blue 10: shot");
  await page.click("[data-tab=legend]");
  await shows(page, "legend", /believes.*A keeper's dive/s);
  await page.finish();
});

test("nothing covers anything else, down to 390 px", async (t) => {
  const frame = (time) => ({ ...frameAt(time), teams: [`Blue${"W".repeat(60)}`, "R".repeat(64)] });
  const page = await openScripted(t, "t=0&player=left+9", { frame });
  await page.click("[data-jump=fall]");
  await shows(page, "fouls", "charging");
  for (const width of [390, 700, 900, 1400]) {
    await page.setViewportSize({ width, height: 700 });
    const parts = ["#left-name", "#score", "#right-name", "#clock", "#focus", "#fouls", "#mind", "#tabs", "footer"];
    await assertNoOverlap(page, parts);
  }
  await page.finish();
});

test("700 events all have marks", async (t) => {
  const frame = (time) => {
    const fouls =
      time % 2 === 0 ? Array.from({ length: 2 }, (_, side) => ({ kind: "touching", side, unum: 1 + (time % 11) })) : [];
    return { ...frameAt(0), time, clock: time, fouls, players: [] };
  };
  const page = await openScripted(t, "t=0", { seconds: 700, frame }, withoutWebGl);
  await page.locator("#marks .foul").first().waitFor({ state: "attached" });
  assert.equal(await page.locator("#marks .foul").count(), 700);
  const boxes = await page.$$eval("#marks button", (all) => all.map((mark) => mark.getBoundingClientRect().toJSON()));
  assert.ok(boxes.every(({ width, height }) => width >= 14 && height >= 14));
  assert.ok(boxes.slice(1).every(({ left }, index) => left >= boxes[index].right));
  for (const text of ["0:00 \u00b7 Blue 1", "0:00 \u00b7 Red 1", "0:02 \u00b7 Blue 3"]) {
    await page.locator("#marks button").first().click();
    await shows(page, "focus", text);
  }

  const current = page.locator("#event-list [aria-current]");
  await page.fill("#seek", "601");
  await current.filter({ hasText: "10:00" }).waitFor();
  const [list, row] = [await page.locator("#event-list").boundingBox(), await current.boundingBox()];
  assert.ok(row.y >= list.y && row.y + row.height <= list.y + list.height, "the list follows the clock");
  await page.finish();
});

test("a jump to a fall picks its player, and leaves the camera as it is", async (t) => {
  const page = await openScripted(t, "t=9");
  const { x, y, width, height } = await page.locator("#view").boundingBox();
  const robot = async () => (await pixels(page, "view", isRed)).filter((point) => point.y > y + 60).length;
  await page.click("[data-jump=fall]");
  await shows(page, "mind-title", "Red 5");
  await showsInTheMiddle(page, isRed, 20);
  const small = await robot();
  await page.mouse.move(x + width / 2, y + height / 2);
  await page.mouse.wheel(0, -2000);
  await eventually(async () => (await robot()) > 2 * small);
  await page.click("[data-jump=foul]");
  await shows(page, "mind-title", "Blue 4");
  await page.click("[data-jump=fall]");
  await shows(page, "mind-title", "Red 5");
  await eventually(async () => (await robot()) > 2 * small);
  await page.click("[data-camera=top]");
  await page.click("[data-jump=foul]");
  await shows(page, "mind-title", "Blue 4");
  assert.equal(await page.getAttribute("[data-camera=top]", "aria-pressed"), "true");
  await page.finish();
});

test("the following camera keeps a lofted ball in the picture", async (t) => {
  const page = await openScripted(t, "t=1", { frame: (time) => ({ ...frameAt(time), ball: [3, 2, 4] }) });
  await showsInTheMiddle(page, isOrange, 5);
  await page.finish();
});

test("an own goal is called one", async (t) => {
  // The player who shoots into Red's goal is Red's own.
  const frame = (time) => {
    const { players, ...rest } = frameAt(time);
    return { ...rest, players: players.map((player) => (player.unum === 10 ? { ...player, side: 1 } : player)) };
  };
  const page = await openScripted(t, "t=0", { frame }, withoutWebGl);
  await shows(page, "event-list .goal", "own goal by Red 10");
  await page.finish();
});

test("an address that is entered is followed, even if a picture is drawn before its event", async (t) => {
  const page = await openScripted(t, "t=1", {}, withoutWebGl);
  await page.evaluate(() => addEventListener("hashchange", (event) => event.stopImmediatePropagation(), true));
  for (const time of [17, 5, 22]) {
    await page.click("#pause");
    await shows(page, "pause", "Pause");
    await page.evaluate((hash) => location.assign(hash), `#t=${time}&player=left+9`);
    await eventually(() => page.url().endsWith(`#t=${time}.00&player=left+9`));
    await shows(page, "pause", /^Play$/);
  }
  await page.finish();
});

test("without WebGL the page says so, and shows all but the picture", async (t) => {
  const page = await openScripted(t, "t=25", {}, withoutWebGl);
  await page.getByText("offers no WebGL").waitFor();
  await shows(page, "score", "1 : 0");
  await page.locator("#notice").waitFor({ state: "hidden" });
  await page.finish();
});

test("an agent's recording shows beliefs, and no errors of them", async (t) => {
  const recording = join(import.meta.dirname, "../../tests/fixtures/recording-1.txt");
  const page = await open(t, `${await serve(t, recording)}#t=0.5`, withoutWebGl);
  await page.selectOption("#player", { index: 1 });
  await shows(page, "mind-facts", /believes.*not recorded/);
  assert.doesNotMatch(await page.textContent("#mind-facts"), /cm off|is at/);
  await page.finish();
});

test("a foul is announced even if no picture shows its frame", async (t) => {
  const page = await openScripted(t, "t=9", { seconds: 400 });
  await page.evaluate(() => {
    const text = (id) => document.getElementById(id).textContent;
    new MutationObserver(() => {
      if (text("fouls").includes("charging")) window.lastAnnounced = text("clock");
    }).observe(document.body, { subtree: true, childList: true });
  });
  await page.selectOption("#speed", "10");
  await page.click("#pause");
  // At this speed, the five seconds of game time after the foul are over in half a second.
  await page.waitForFunction(() => window.lastAnnounced > "0:15.5");
  await page.finish();
});

test("a series offers its games, each on its own pitch", async (t) => {
  const folder = scratch(t);
  const goal = { goal_width: 1.4, goal_depth: 0.4, goal_height: 0.8, box_length: 1, box_width: 3 };
  writeRecording(join(folder, "seed-10"), {
    pitch: { length: 12, width: 8, circle_radius: 1, ball_radius: 0.042, ...goal },
  });
  writeRecording(join(folder, "seed-9"), { seconds: 4, finished: false });
  const page = await open(t, await serve(t, folder));
  await shows(page, "games", /seed-9Blue 0 : 0 Red \(cut short\)seed-10Blue 1 : 0 Red/);
  await page.getByText("seed-10").click();
  await shows(page, "position", "/ 0:29");
  assert.match(await page.getAttribute("#shot-map svg", "viewBox"), /^-6\.4 -4\.4 /);
  await page.click("#all-games");
  await shows(page, "title", "2 games");
  await page.finish();
});
