// The page in headless Chromium. $RABONA is the binary, and $CHROMIUM the browser if it is not on the path.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { request } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { after, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright-core";

const RABONA = process.env.RABONA ?? join(import.meta.dirname, "../../target/debug/rabona");
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? execFileSync("sh", ["-c", "command -v chromium"]).toString().trim(),
  args: ["--enable-unsafe-swiftshader", "--disable-background-networking", "--disable-component-update"],
});
after(() => browser.close());

/** Starts a command that ends with the test, and returns the first match in its log. */
async function start(t, args, pattern = /Watch at (\S+)/) {
  const child = spawn(RABONA, args, { stdio: ["ignore", "ignore", "pipe"] });
  t.after(() => child.kill("SIGKILL"));
  for await (const line of createInterface(child.stderr)) {
    const match = line.match(pattern);
    if (match) return match.slice(1);
  }
  throw new Error(`rabona ${args.join(" ")} has ended`);
}

/** A page that fails the test on any error in its console. */
async function open(t, address) {
  const page = await browser.newPage({ viewport: { width: 800, height: 500 } });
  const errors = [];
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  page.on("pageerror", (error) => errors.push(error.message));
  page.finish = async () => {
    assert.deepEqual(errors, []);
    await page.close();
  };
  t.after(() => page.close());
  await page.goto(address);
  return page;
}

const shows = (page, id, text) => page.locator(`#${id}`, { hasText: text }).waitFor();
const gameTime = async (address) => (await (await fetch(`${address}api/frame`)).json()).time;

/** The share of the picture whose colour passes a test. */
async function share(page, holds) {
  const png = (await page.screenshot()).toString("base64");
  const pixels = await page.evaluate(async (png) => {
    const image = await createImageBitmap(new Blob([Uint8Array.from(atob(png), (byte) => byte.charCodeAt(0))]));
    const pen = new OffscreenCanvas(200, 125).getContext("2d");
    pen.drawImage(image, 0, 0, 200, 125);
    return [...pen.getImageData(0, 0, 200, 125).data];
  }, png);
  return pixels.filter((_, at) => at % 4 === 0 && holds(...pixels.slice(at, at + 3))).length / (200 * 125);
}

test("a live match draws, advances, and shows a picked player's mind", async (t) => {
  const [address] = await start(t, ["match", "--watch"]);
  const page = await open(t, address);
  await shows(page, "left-name", "Rabona");
  await shows(page, "clock", /0:0[1-9]|0:[1-5]/);
  assert.ok((await share(page, (red, green, blue) => green > 1.5 * red && green > 1.5 * blue)) > 0.3, "grass");
  await page.selectOption("#player", "left 1");
  await shows(page, "mind-facts", /rolekeeper.*believes.*cm off/);
  await page.click("[data-order=drop-ball]");
  await shows(page, "mode", "play on");
  await page.finish();
});

test("a pause holds the match only while its page is open", async (t) => {
  const [address] = await start(t, ["match", "--players", "1", "--watch"]);
  const page = await open(t, address);
  await page.click("#pause");
  const standsStill = async () => (await gameTime(address)) === (await sleep(300).then(() => gameTime(address)));
  while (!(await standsStill()));
  await page.finish();
  while (await standsStill());
});

test("a replay seeks, steps and jumps, and a click picks a player", async (t) => {
  const folder = mkdtempSync(join(tmpdir(), "rabona-"));
  t.after(() => rmSync(folder, { recursive: true }));
  execFileSync(RABONA, ["match", "--players", "1", "--right", "random", "--seconds", "90", "--record", folder], {
    stdio: "ignore",
  });
  const page = await open(t, (await start(t, ["replay", folder, "--watch"]))[0]);
  await page.click("#pause");
  await page.fill("#seek", "5");
  await shows(page, "clock", "0:02.0");
  for (let step = 0; step < 2; step++) await page.click("#forward");
  await shows(page, "clock", "0:02.1");

  await page.selectOption("#player", "left 9");
  await shows(page, "mind-facts", "on the ball");
  await sleep(2500); // The camera comes to rest on the player.
  await page.selectOption("#player", "right 9");
  await page.click("[data-camera=top]");
  await page.mouse.click(5, 250);
  await page.locator("#mind").waitFor({ state: "hidden" });
  await page.mouse.click(390, 250);
  await shows(page, "mind-title", "Rabona 9");

  await page.click("[data-jump=goal]");
  await page.click("#pause");
  await shows(page, "score", "1 : 0");
  await page.finish();
});

test("a team's name stays text", async (t) => {
  const [agents, monitors] = await start(
    t,
    ["serve", "--agent-port", "0", "--monitor-port", "0"],
    /agents at \S+:(\d+) .* at \S+:(\d+)/,
  );
  const name = "<img/src=x>&lt";
  await start(t, ["agent", "--port", agents, "--team", name], /plays on/);
  const page = await open(t, (await start(t, ["watch", "--port", monitors]))[0]);
  await shows(page, "left-name", name);
  await page.click("[data-order=kick-off]");
  await shows(page, "mode", `kick off: ${name}`);
  assert.equal(await page.locator("img").count(), 0);
  await page.finish();
});

test("no other site's page can drive the trainer", async (t) => {
  const [address] = await start(t, ["match", "--players", "1", "--watch"]);
  const status = async (headers) => {
    const asking = request(`${address}api/trainer`, {
      method: "POST",
      headers: { "content-type": "application/json", ...headers },
    });
    asking.end(JSON.stringify({ order: "drop-ball" }));
    return (await once(asking, "response"))[0].resume().statusCode;
  };
  assert.equal(await status({ origin: "http://example.com" }), 403);
  assert.equal(await status({ origin: "http://example.com", host: "example.com" }), 403);
  assert.equal(await status({ "content-type": "text/plain" }), 415);
  assert.equal(await status({ origin: address.slice(0, -1) }), 204);
});
