// The page's row of `cargo bench --bench speed`: prints the seconds until it shows a recording.
import { browser, open, shows, start } from "../test/support.js";

const cleanUps = [];
const scope = { after: (cleanUp) => cleanUps.unshift(cleanUp) };
try {
  const started = performance.now();
  const page = await open(scope, (await start(scope, ["replay", process.argv[2], "--watch"])).address);
  await shows(page, "left-name", "Rabona");
  await page.evaluate(() => new Promise(requestAnimationFrame));
  console.log((performance.now() - started) / 1000);
} finally {
  for (const cleanUp of cleanUps) await cleanUp();
  await browser.close();
}
