// What the editor's tests share.
import { readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { eventually, open, scratch, shows, start, withoutWebGl } from "./support.js";

export const MOTIONS = join(import.meta.dirname, "../../motions");
export const NOD = "# A nod.\nversion = 1\n\n# Down.\n[[keyframe]]\nseconds = 0.40   # slowly\nhead_pitch = -20\n";

export const read = (file) => readFileSync(file, "utf8");
export const field = (joint) => `[data-joint=${joint}] [type=number]`;
export const hasValue = (page, selector, value) =>
  eventually(async () => (await page.inputValue(selector)) === value, value);

/** Changes a file's text as a text editor would. */
export function rewrite(file, change) {
  writeFileSync(`${file}.new`, change(read(file)));
  renameSync(`${file}.new`, file);
}

/**
 * Opens the editor on a file in a new folder, which holds `text` if that is given. The page has
 * pictures only on request, as they take most of a test's time.
 */
export async function edit(t, name, { text, args = [], hasPictures = false, context } = {}) {
  const file = join(scratch(t), name);
  if (text) writeFileSync(file, text);
  const { address, child } = await start(t, ["motion", "edit", file, ...args]);
  const page = await open(t, address, hasPictures ? undefined : withoutWebGl, context);
  await shows(page, "result", "ends");
  return { page, file, address, child };
}

export async function save(page) {
  await shows(page, "saved", "Unsaved");
  await page.click("#save");
  await shows(page, "saved", /^Saved/);
}

/** Makes a keyframe, counted from 1, the one that is edited. */
export async function select(page, number) {
  await page.selectOption("#selected", String(number));
  await shows(page, "pose-title", `keyframe ${number}`);
}
