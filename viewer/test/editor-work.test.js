// The editor loses no work: neither what is done on its page, nor what is done to its file meanwhile.
import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync, realpathSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { edit, field, hasValue, MOTIONS, NOD, read, rewrite, save, select } from "./editor-support.js";
import { browser, browserProfile, open, scratch, shows, start, withoutWebGl } from "./support.js";

after(() => browser.close());

const TWO = `${NOD}\n# Up.\n[[keyframe]]\nseconds = 0.3\nhead_pitch = 10\n`;
const commentsOf = (text) => text.match(/#.*/g).sort();

test("an edit and another program's edits both survive, and so does its change after an undo", async (t) => {
  const { page, file } = await edit(t, "nod.toml", { text: TWO });
  await page.fill(field("head_pitch"), "-30");
  const outside = `# Mine.\n${TWO.replace("0.3", "0.7 # longer").replace("# Down.", "[[keyframe]]\nseconds = 1\n\n# Down.")}`;
  rewrite(file, () => outside);
  await save(page);
  assert.equal(read(file), outside.replace("-20", "-30"));
  await shows(page, "pose-title", "keyframe 2");
  await page.click("#undo");
  await save(page);
  assert.equal(read(file), outside);
  await page.finish();
});

test("only edits of the same value are a conflict, which is shown and holds up a save", async (t) => {
  const { page, file } = await edit(t, "nod.toml", { text: TWO });
  await page.fill(field("head_pitch"), "-30");
  await page.fill("#seconds", "0.9");
  const outside = `${TWO.replace("-20", "-25").replace("0.3", "0.7")}# Mine.\n`;
  rewrite(file, () => outside);
  const conflict = /^Keyframe 1's head_pitch: -30 here, -25 in the file$/;
  await shows(page, "conflict-list", conflict);
  await page.click("#take-theirs");
  await hasValue(page, field("head_pitch"), "-25");
  await page.click("#undo");
  await shows(page, "conflict-list", conflict);
  await page.click("#save");
  await shows(page, "problem", "Not saved");
  assert.equal(read(file), outside);
  await page.click("#keep-mine");
  await save(page);
  assert.equal(read(file), outside.replace("-25", "-30").replace("0.40", "0.9 "));

  await page.click("[data-edit=delete]");
  rewrite(file, (text) => text.replace("-30", "-31"));
  await shows(page, "conflict-list", "The former keyframe 1: deleted here, changed in the file");
  await page.finish();
});

test("a tuned result outlives Try and Stop, and neither it nor a template removes a comment", async (t) => {
  const { page, file } = await edit(t, "rise.toml", {
    text: `posture = "back"\n${read(join(MOTIONS, "../tuning/untuned/get_up_back.toml"))}`,
  });
  await page.fill("#generations", "5000");
  await page.click("#tune");
  await shows(page, "job", /generation \d\d+ of 5000/);
  rewrite(file, (text) => `# Top.\n${text.replace(/^seconds = \S+/m, "seconds = 0.77 # Mine.")}# End.\n`);
  const outside = read(file);
  await page.click("#stop");
  await shows(page, "job", /Tuned for \d{1,3} generations/);
  await shows(page, "offers", /Keyframe 1's seconds: 0.77 here, [\d.]+ if tuned/);
  await page.getByText("noisy starts").click();
  await page.fill("#trials", "1");
  await shows(page, "job", "Tuned for");
  await page.click("#try");
  await shows(page, "job", "Success rate");
  await page.reload();
  await page.click("#use-tuned");
  await save(page);
  assert.notEqual(read(file), outside);
  assert.match(read(file), /seconds = 0.77 # Mine/);
  assert.deepEqual(commentsOf(read(file)), commentsOf(outside));

  await page.selectOption("#template", "dive");
  await save(page);
  assert.doesNotMatch(read(file), /posture/);
  assert.deepEqual(commentsOf(read(file)), commentsOf(outside));
  await page.finish();
});

test("deleting a keyframe removes no comment, and an undo after the save brings all of it back", async (t) => {
  const [first, note, second, third] = [
    "[[keyframe]]\nseconds = 0.3\n",
    "# A note.\n\n# [[keyframe]]\n# seconds = 9\n",
    "\n# Second.\n[[keyframe]]\nseconds = 0.40 # slowly\nknee = -50\ngain.knee = 2\n",
    "\n[[keyframe]]\nseconds = 0.5\n",
  ];
  const text = `# Heading.\n${first}${note}${second}${third}`;
  const { page, file } = await edit(t, "notes.toml", { text });
  await select(page, 2);
  await page.click("[data-edit=delete]");
  await save(page);
  assert.equal(read(file), `# Heading.\n${first}${note}\n# Second.\n# slowly\n${third}`);
  await page.click("#undo");
  await save(page);
  assert.deepEqual(read(file).split("\n").sort(), text.split("\n").sort());
  await select(page, 1);
  await page.click("[data-edit=delete]");
  await save(page);
  assert.deepEqual(commentsOf(read(file)), commentsOf(text));
  assert.match(read(file), /^# Heading.\n/);
  await page.finish();
});

test("lines that are not edited keep their bytes, whatever their encoding, ending and form", async (t) => {
  const latin1 = (text) => Buffer.from(text, "latin1");
  const inline = "version = 1\nkeyframe = [\n  {seconds = 0.4, knee = -70}, # a\n  {seconds = 1}, # b\n]\n";
  const cases = [
    [latin1, "# \xef\xf0\xe8\xe2\xe5\xf2\nversion = 1\n\n[[keyframe]]\nseconds = 0.4\n"],
    [latin1, "\xef\xbb\xbf# \xc3\xa9 \x81 \xf4\x8f\xbc\xa0\r\n[[ 'keyframe' ]]\n\tseconds=0.4\r\nknee = -5_0e0"],
    [(text) => Buffer.from(text, "utf16le"), "\ufeff# \u043f\r\n[[keyframe]]\r\nseconds = 0.4\r\n"],
    [latin1, inline],
  ];
  for (const [encode, text] of cases) {
    const { page, file } = await edit(t, "bytes.toml", { text: encode(text) });
    await page.fill("#seconds", "0.6");
    await save(page);
    assert.deepEqual(readFileSync(file), encode(text.replace("0.4", "0.6")));
    if (text === inline) {
      await page.click("[data-edit=later]");
      await save(page);
      assert.equal(
        read(file),
        "version = 1\nkeyframe = [\n  {seconds = 1}, # b\n  {seconds = 0.6, knee = -70}, # a\n]\n",
      );
    }
    await page.finish();
  }
});

test("a tab saves into no other file that comes to be edited on its port", async (t) => {
  const { page, file, address, child } = await edit(t, "a.toml", { text: NOD, args: ["--port", "0"] });
  const [other, port] = [join(scratch(t), "b.toml"), new URL(address).port];
  writeFileSync(other, NOD);
  await page.fill(field("head_pitch"), "-30");
  child.kill();
  await once(child, "exit");
  const second = await start(t, ["motion", "edit", other, "--port", port]);
  await shows(page, "problem", "Another command now serves this address");
  await page.click("#save");
  await shows(page, "problem", "Not saved");
  second.child.kill();
  await once(second.child, "exit");
  await start(t, ["motion", "edit", file, "--port", port]);
  await save(page);
  assert.deepEqual([read(file), read(other)], [NOD.replace("-20", "-30"), NOD]);
  await page.finish();
});

test("each tab's unsaved edits are stored, whatever other tabs do", async (t) => {
  const context = await browserProfile(t);
  const { page: first, address } = await edit(t, "nod.toml", { text: TWO, context });
  const openTab = async () => {
    const tab = await open(t, address, withoutWebGl, context);
    await shows(tab, "result", "ends");
    return tab;
  };
  const [second, third] = [await openTab(), await openTab()];
  await first.fill(field("head_pitch"), "-31");
  await second.fill(field("head_pitch"), "-32");
  await select(third, 2);
  for (const tab of [first, second, third]) await tab.finish();
  const latest = await openTab();
  await hasValue(latest, field("head_pitch"), "-32");
  await shows(latest, "problem", "Another closed tab has left unsaved edits");
  await hasValue(await openTab(), field("head_pitch"), "-31");
});

test("unsaved edits in the first format of the browser's store still open", async (t) => {
  const { file, address } = await edit(t, "nod.toml", { text: TWO });
  const draftOf = (pitch) => ({
    base: TWO,
    approach: null,
    keyframes: [
      { origin: 0, seconds: 0.4, angles: { head_pitch: pitch } },
      { origin: 1, seconds: 0.3, angles: { head_pitch: 10 } },
    ],
  });
  const present = { draft: draftOf(-30), selected: 0 };
  const stored = { present, past: [], future: [], saved: { text: TWO, draft: draftOf(-20) } };
  const page = await open(t, address, async (page) => {
    await withoutWebGl(page);
    await page.addInitScript((entry) => localStorage.setItem(...entry), [realpathSync(file), JSON.stringify(stored)]);
  });
  await save(page);
  assert.equal(read(file), TWO.replace("-20", "-30"));
  await page.finish();
});

test("unticking and ticking a kick keeps its approach, also across a save", async (t) => {
  const { page, file } = await edit(t, "shot.toml", { text: `${NOD}\n[approach]\naim = 7\nball_ahead = 0.15\n` });
  await page.uncheck("#is-kick");
  await shows(page, "saved", "Unsaved");
  await page.check("#is-kick");
  await shows(page, "saved", /^Saved/);
  await page.uncheck("#is-kick");
  await save(page);
  assert.equal(read(file), NOD);
  await page.check("#is-kick");
  await save(page);
  assert.match(read(file), /\[approach\]\naim = 7\nball_ahead = 0.15\n/);
  await page.finish();
});
