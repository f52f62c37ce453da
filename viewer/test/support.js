// Runs the binary and headless Chromium. $RABONA is the binary, and $CHROMIUM the browser if it is not on the path.
// With $PAGE_FROM_SOURCE set, the pages' files come from this folder, so that a change to them needs no build.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { request } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright-core";

export const RABONA = process.env.RABONA ?? join(import.meta.dirname, "../../target/debug/rabona");
/** Tests wait for conditions, so this only ends a test that has failed. */
const TIMEOUT = Number(process.env.TIMEOUT_SECONDS ?? 90) * 1000;

export const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? execFileSync("sh", ["-c", "command -v chromium"]).toString().trim(),
  args: ["--enable-unsafe-swiftshader", "--disable-background-networking", "--disable-component-update"],
});

/** Runs `body` outside a test, with a scope that cleans up as a test's does, and closes the browser. */
export async function benchmark(body) {
  const cleanUps = [];
  try {
    await body({ after: (cleanUp) => cleanUps.unshift(cleanUp) });
  } finally {
    for (const cleanUp of cleanUps) await cleanUp();
    await browser.close();
  }
}

export const run = (...args) => execFileSync(RABONA, args, { stdio: "pipe" }).toString();

/** A folder that ends with the test. */
export function scratch(t) {
  const folder = mkdtempSync(join(tmpdir(), "rabona-"));
  t.after(() => rmSync(folder, { recursive: true }));
  return folder;
}

/** Starts a command that ends with the test, and waits for the first match in its log. */
export async function start(t, args, pattern = /(?:Watch|Edit) at (\S+)/) {
  const child = spawn(RABONA, args, { stdio: ["ignore", "ignore", "pipe"] });
  t.after(() => child.kill("SIGKILL"));
  const log = [];
  for await (const line of createInterface(child.stderr)) {
    const match = line.match(pattern);
    if (match) return { child, address: match[1], groups: match.slice(1) };
    log.push(line);
  }
  throw new Error(`rabona ${args.join(" ")} has ended: ${log.join("\n")}`);
}

const VIEWPORT = { width: 880, height: 480 };

/** Tabs that are opened with it share their storage and their connections, as in one browser. */
export async function browserProfile(t) {
  const context = await browser.newContext({ viewport: VIEWPORT });
  t.after(() => context.close());
  return context;
}

/** Makes a page behave as in a browser without WebGL. */
export function withoutWebGl(page) {
  return page.addInitScript(() => {
    const { getContext } = HTMLCanvasElement.prototype;
    HTMLCanvasElement.prototype.getContext = function (kind, ...options) {
      return kind.startsWith("webgl") ? null : getContext.call(this, kind, ...options);
    };
  });
}

function serveFromSource(page) {
  return page.route(/\/([^?#]*\.(js|css|html))?(\?.*)?$/, async (route) => {
    const { pathname } = new URL(route.request().url());
    const built = pathname === "/" && (await (await route.fetch()).text());
    const name = built ? (built.match(/<body class="(editor|series)"/)?.[1] ?? "index") : null;
    await route.fulfill({ path: join(import.meta.dirname, "../page", name ? `${name}.html` : pathname) });
  });
}

/** A small page, as software rendering is slow. `finish` fails on any error but a failed request. */
export async function open(t, address, prepare = () => {}, profile = undefined) {
  const page = await (profile?.newPage() ?? browser.newPage({ viewport: VIEWPORT }));
  page.setDefaultTimeout(TIMEOUT);
  const errors = [];
  page.on(
    "console",
    (line) => line.type() === "error" && !/Failed to load/.test(line.text()) && errors.push(line.text()),
  );
  page.on("pageerror", (error) => errors.push(error.message));
  page.finish = async () => {
    assert.deepEqual(errors, []);
    await page.close();
  };
  t.after(() => page.close());
  if (process.env.PAGE_FROM_SOURCE) await serveFromSource(page);
  await prepare(page);
  await page.goto(address);
  return page;
}

export const shows = (page, id, text) => page.locator(`#${id}`, { hasText: text }).waitFor();

export async function eventually(holds, what = String(holds)) {
  const deadline = Date.now() + TIMEOUT;
  while (!(await holds())) {
    assert.ok(Date.now() < deadline, `it did not come about: ${what}`);
    await sleep(50);
  }
}

/** The points of the window, within an element, whose colour passes a test. */
export async function pixels(page, id, holds) {
  const png = (await page.locator(`#${id}`).screenshot()).toString("base64");
  const box = await page.locator(`#${id}`).boundingBox();
  const { width, base64 } = await page.evaluate(async (png) => {
    const image = await createImageBitmap(new Blob([Uint8Array.fromBase64(png)]));
    const pen = new OffscreenCanvas(image.width, image.height).getContext("2d");
    pen.drawImage(image, 0, 0);
    const { data } = pen.getImageData(0, 0, image.width, image.height);
    return { width: image.width, base64: new Uint8Array(data).toBase64() };
  }, png);
  const [data, found] = [Buffer.from(base64, "base64"), []];
  for (let at = 0; at < data.length / 4; at++) {
    if (holds(...data.subarray(4 * at, 4 * at + 3))) found.push({ x: box.x + (at % width), y: box.y + at / width });
  }
  return found;
}

export const isOrange = (red, green, blue) =>
  red > 180 && green > 0.45 * red && green < 0.72 * red && blue < 0.35 * red;
export const isRed = (red, green, blue) => red > 130 && green < 0.42 * red && blue < 0.42 * red;
export const isBlue = (red, green, blue) => blue > 130 && red < 0.4 * blue && green < 0.7 * blue;

/** Asserts that none of these elements covers another, and that the page needs no scrolling sideways. */
export async function assertNoOverlap(page, selectors) {
  await page.evaluate(() => scrollTo(0, 0));
  const boxes = await Promise.all(selectors.map((selector) => page.locator(selector).boundingBox()));
  const { width } = page.viewportSize();
  boxes.forEach((a, first) => {
    assert.ok(a.width > 0 && a.x >= 0 && a.x + a.width <= width + 0.5, `${selectors[first]} fits into ${width} px`);
    boxes.slice(0, first).forEach((b, second) => {
      const across = Math.min(a.x + a.width, b.x + b.width) - Math.max(a.x, b.x);
      const down = Math.min(a.y + a.height, b.y + b.height) - Math.max(a.y, b.y);
      assert.ok(across < 0.5 || down < 0.5, `${selectors[first]} covers ${selectors[second]} at ${width} px`);
    });
  });
  assert.ok((await page.evaluate(() => document.documentElement.scrollWidth)) <= width);
}

/** The status of a POST with these headers, which a browser would not let a page choose. */
export async function postStatus(url, body, headers) {
  const asking = request(url, { method: "POST", headers: { "content-type": "application/json", ...headers } });
  asking.end(JSON.stringify(body));
  return (await once(asking, "response"))[0].resume().statusCode;
}
