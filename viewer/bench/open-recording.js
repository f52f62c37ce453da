// The page's row of `cargo bench --bench speed`: prints the seconds until it shows a recording.
import { benchmark, open, shows, start } from "../test/support.js";

await benchmark(async (scope) => {
  const started = performance.now();
  const page = await open(scope, (await start(scope, ["replay", process.argv[2], "--watch"])).address);
  await shows(page, "left-name", "Rabona");
  await page.evaluate(() => new Promise(requestAnimationFrame));
  console.log((performance.now() - started) / 1000);
});
