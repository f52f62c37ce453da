// The pages with the T1, which they know only from its description.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { edit, field, read, save } from "./editor-support.js";
import { browser, eventually, isBlue, open, pixels, shows, start } from "./support.js";

after(() => browser.close());

test("a live game of T1s is drawn, and a picked player is named as one", async (t) => {
  const { address } = await start(t, ["match", "--robot", "t1", "--players", "1", "--watch"]);
  const page = await open(t, address);
  await eventually(async () => (await page.locator("#player option").count()) === 3, "two players");
  await page.selectOption("#player", { index: 1 });
  await shows(page, "mind-facts", "t1");
  await eventually(async () => (await pixels(page, "view", isBlue)).length > 0, "a blue robot");
  await page.finish();
});

test("the editor has the T1's joints, and plays and saves them", async (t) => {
  const { page, file } = await edit(t, "turn.toml", { args: ["--robot", "t1"], hasPictures: true });
  assert.equal(await page.locator("[data-joint]").count(), 23);
  await page.fill(field("waist"), "30");
  await save(page);
  assert.match(read(file), /waist = 30/);
  await shows(page, "result", "ends upright");
  await shows(page, "balance", "over the support");
  assert.ok((await pixels(page, "pose-view", isBlue)).length > 500);
  await page.finish();
});
