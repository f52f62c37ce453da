// The time from an edit of a 2 s motion until the page has drawn the first picture of the new motion.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { benchmark, open, scratch, shows, start } from "../test/support.js";

const EDITS = 20;
const KEYFRAMES = [60, -30, 60, -90].map((angle) => `[[keyframe]]\nseconds = 0.5\nshoulder_pitch = ${angle}\n`);

/**
 * Runs in the page. A new preview replaces the plot, and the frame after that has been presented.
 * @param {number} degrees
 * @returns {Promise<number>} Milliseconds.
 */
function timeEdit(degrees) {
  return new Promise((resolve) => {
    const started = performance.now();
    const observer = new MutationObserver(() => {
      observer.disconnect();
      requestAnimationFrame(() => resolve(performance.now() - started));
    });
    observer.observe(document.getElementById("plot"), { childList: true });
    const input = document.querySelector("[data-joint=right_hip_pitch] [type=range]");
    input.value = degrees;
    input.dispatchEvent(new Event("input"));
  });
}

await benchmark(async (scope) => {
  const file = join(scratch(scope), "bench.toml");
  writeFileSync(file, KEYFRAMES.join("\n"));
  const page = await open(scope, (await start(scope, ["motion", "edit", file])).address);
  await page.setViewportSize({ width: 1400, height: 900 });
  for (const [posture, ending] of [
    ["standing", "ends upright"],
    ["back", "ends down"],
  ]) {
    await page.selectOption("#start", posture);
    await shows(page, "result", ending);
    const times = [];
    for (let edit = 0; edit < EDITS; edit++) {
      await page.fill("#seek", "0");
      await shows(page, "play", "Play");
      times.push(await page.evaluate(timeEdit, 10 + edit));
    }
    times.sort((a, b) => a - b);
    console.log(`from ${posture}: median ${times[EDITS / 2].toFixed(0)} ms, slowest ${times.at(-1).toFixed(0)} ms`);
  }
});
