// Random sessions of page edits, undo, tuning and a text editor's edits never lose a line.
// $SEEDS runs more sessions than the usual few.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { edit, read, rewrite } from "./editor-support.js";
import { browser } from "./support.js";

after(() => browser.close());

const ACTIONS_PER_SESSION = 70;
/** The page and the text editor set joints of their own, so that a value tells who has written it. */
const PAGE_JOINTS = ["head_yaw", "left_elbow"];
const OUTSIDE_JOINTS = ["head_pitch", "right_elbow", "right_arm_roll"];

/** Park and Miller's generator, as a whole number below `count`. */
function generator(seed) {
  let state = seed * 7919;
  return (count) => {
    state = (state * 48271) % 2147483647;
    return state % count;
  };
}

/** One user with the page and a text editor, and what must be in the file after the next save. */
class Session {
  #next = 0;

  constructor(page, file, random) {
    Object.assign(this, { page, file, random });
    this.comments = new Set(read(file).match(/#.*/g));
    /** The text editor's lines by their marks. A keyframe's mark is its gain, which the page cannot change. */
    this.lines = new Map();
    /** The marks of keyframes that the user has removed on the page at some time. */
    this.removed = new Set();
  }

  choose(items) {
    return items[this.random(items.length)];
  }

  unique() {
    return ++this.#next;
  }

  /** Works a control without the checks of a real click, and waits until the page has been drawn. */
  act(selector, value) {
    const work = async (control, value) => {
      if (value === undefined) control.click();
      else {
        control.value = value;
        for (const type of ["input", "change"]) control.dispatchEvent(new Event(type));
      }
      await new Promise(requestAnimationFrame);
    };
    return this.page.$eval(selector, work, value);
  }

  /** The page's draft, as it is stored in the browser. */
  state() {
    return this.page.evaluate(() => JSON.parse(Object.values(sessionStorage)[0] ?? "{}").state);
  }

  /** Does something that removes keyframes on purpose, and notes which. */
  async removing(work) {
    const marks = async () => (await this.state()).present.draft.keyframes.map(({ gains }) => gains.knee);
    const before = await marks();
    await work();
    const left = await marks();
    for (const mark of left) before.splice(before.indexOf(mark) >>> 0, 1);
    for (const mark of before) this.removed.add(mark);
  }

  editLines(change) {
    rewrite(this.file, (text) => {
      const lines = text.trimEnd().split("\n");
      change(
        lines,
        lines.flatMap((line, index) => (line.startsWith("[[keyframe]]") ? [index] : [])),
      );
      return `${lines.join("\n")}\n`;
    });
  }

  newComment() {
    const comment = `# note ${this.unique()}.`;
    this.comments.add(comment);
    return comment;
  }

  /** Saves, siding with the file in any conflict, and checks that nothing is missing. */
  async saveAndCheck() {
    const isSaved = async () => {
      const answer = this.page.waitForResponse("**/api/save").then(() => true);
      await this.act("#save");
      const refusal = this.page.locator("#problem", { hasText: "Not saved" }).waitFor();
      return Promise.any([answer, refusal]);
    };
    for (let attempt = 0; !(await isSaved()); attempt++) {
      assert.ok(attempt < 3, await this.page.textContent("#problem"));
      await this.act("#take-theirs");
    }
    await this.page.locator("#saved", { hasText: /^Saved/ }).waitFor();
    const text = read(this.file);
    for (const comment of this.comments) assert.ok(text.includes(comment), `${comment} is missing from\n${text}`);
    const keyframes = text.replaceAll(/ *#.*/g, "").split("[[keyframe]]\n");
    for (const [mark, lines] of this.lines) {
      if (this.removed.has(mark)) continue;
      const has = (keyframe) => [`gain.knee = ${mark}`, ...lines].every((line) => keyframe.split("\n").includes(line));
      assert.ok(keyframes.some(has), `keyframe ${mark} with ${lines} is missing from\n${text}`);
    }
    // The page's own edits are all there too.
    const written = keyframes
      .slice(1)
      .map((lines) => PAGE_JOINTS.map((key) => lines.match(`(?:^|\n)${key} = (.*)`)?.[1]));
    const { keyframes: drafted } = (await this.state()).present.draft;
    assert.deepEqual(
      written,
      drafted.map(({ angles }) => PAGE_JOINTS.map((key) => angles[key]?.toString())),
    );
  }
}

const PAGE_ACTIONS = {
  select: (it) =>
    it.page
      .locator("#selected option")
      .count()
      .then((count) => it.act("#selected", 1 + it.random(count))),
  pose: (it) => it.act(`[data-joint=${it.choose(PAGE_JOINTS)}] [type=number]`, -it.random(60)),
  clear: (it) => it.act(`[data-joint=${it.choose(PAGE_JOINTS)}] button`),
  retime: (it) => it.act("#seconds", (1 + it.random(9)) / 100),
  arrange: (it) => it.act(`[data-edit=${it.choose(["add", "copy", "earlier", "later"])}]`),
  delete: (it) => it.removing(() => it.act("[data-edit=delete]")),
  undo: (it) => it.act("#undo"),
  redo: (it) => it.act("#redo"),
  tune: (it) => it.act("#tune"),
  useTuned: async (it) => (await it.page.locator("#use-tuned").count()) && it.act("#use-tuned"),
  save: (it) => it.saveAndCheck(),
};

const OUTSIDE_ACTIONS = {
  comment: (it) => it.editLines((lines) => lines.splice(it.random(lines.length + 1), 0, it.newComment())),
  remark: (it) =>
    it.editLines((lines) => {
      lines[it.random(lines.length)] += ` ${it.newComment()}`;
    }),
  retime: (it) =>
    it.editLines((lines) => {
      const index = it.choose(lines.flatMap((line, index) => (line.startsWith("seconds") ? [index] : [])));
      lines[index] = lines[index].replace(/= \S+/, `= 0.1${it.unique()}`);
    }),
  addKeyframe: (it) =>
    it.editLines((lines, headers) => {
      const mark = it.unique() / 8;
      it.lines.set(mark, []);
      lines.splice(it.choose([...headers, lines.length]), 0, "[[keyframe]]", "seconds = 0.05", `gain.knee = ${mark}`);
    }),
  moveKeyframe: (it) =>
    it.editLines((lines, headers) => {
      const index = it.random(headers.length);
      lines.push(...lines.splice(headers[index], (headers[index + 1] ?? lines.length) - headers[index]));
    }),
  setJoint: (it) =>
    it.editLines((lines) => {
      const places = (mark) =>
        lines.flatMap((line, at) => (line.split(" #")[0].trim() === `gain.knee = ${mark}` ? [at] : []));
      const [mark, own] = it.choose([...it.lines]) ?? [];
      const joint = OUTSIDE_JOINTS[own?.length];
      if (!joint || places(mark).length !== 1) return;
      own.push(`${joint} = ${1 + it.random(30)}`);
      lines.splice(places(mark)[0], 0, own.at(-1));
    }),
};

/** Stands in for `tune`, which takes seconds: it ends at the next look, with the page's joints and the times changed. */
function fakeTuning(page, random) {
  let jobs = [];
  return page.route("**/api/jobs", (route) => {
    const { draft } = route.request().postDataJSON() ?? {};
    if (draft) {
      const tuned = structuredClone(draft);
      for (const keyframe of tuned.keyframes) {
        keyframe.seconds = (1 + random(90)) / 1000;
        for (const key of PAGE_JOINTS) if (key in keyframe.angles) keyframe.angles[key] = -random(60);
      }
      const report = { gain_over_before: { ci95: [1, 2] }, before: {}, after: {} };
      jobs = [{ id: String(random(1e9)), kind: "tune", count: 1, draft, tuned, report }];
    }
    return route.fulfill({ json: draft ? [{ kind: "tune", count: 1, draft, generation: 0 }] : jobs });
  });
}

for (let seed = 1; seed <= Number(process.env.SEEDS ?? 3); seed++) {
  test(`session ${seed} loses no line`, async (t) => {
    const text = "# Heading.\n[[keyframe]]\nseconds = 0.1\n# Note.\n\n# Second.\n[[keyframe]]\nseconds = 0.1 # Same.\n";
    const { page, file } = await edit(t, "random.toml", { text });
    await fakeTuning(page, generator(seed + 1000));
    const session = new Session(page, file, generator(seed));
    await session.act("#selected", 1);
    const done = [];
    try {
      while (done.length < ACTIONS_PER_SESSION) {
        const isOutside = session.random(3) === 0;
        const [name, action] = session.choose(Object.entries(isOutside ? OUTSIDE_ACTIONS : PAGE_ACTIONS));
        done.push(isOutside ? `outside ${name}` : name);
        await action(session);
      }
      await session.saveAndCheck();
      // Nor does undoing all of it take back anything of the text editor's.
      while (await page.isEnabled("#undo")) await session.act("#undo");
      await session.saveAndCheck();
    } catch (error) {
      t.diagnostic(done.join(", "));
      throw error;
    }
    await page.finish();
  });
}
