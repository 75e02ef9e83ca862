// The time that update and draw take in a frame with 100 birds in view. docs/development.md has the command.

import { setTimeout as sleep } from "node:timers/promises";
import * as game from "./harness.mjs";

const SECONDS = 15;

/** @param {string} where @param {number[]} times In milliseconds. */
function report(where, times) {
  times.sort((a, b) => a - b);
  const [median, p95] = [0.5, 0.95].map((share) => times[Math.floor(times.length * share)].toFixed(2));
  console.log(`${where}: median ${median} ms, p95 ${p95} ms, over ${times.length} frames`);
}

/** In survival all birds share one x, so a crowd of 100 is all in view. @param {game.Scope} scope */
async function crowdedRoom(scope) {
  const server = await game.startServer(scope);
  const browser = await game.startBrowser(scope);
  const page = await browser.visit({ viewport: { width: 1120, height: 672 } }, server.url);
  const link = `${server.url}/r/${await game.makeRoom(page)}`;
  for (const button of ["Survival", "Options", "Watch", "Back"]) await game.press(page, button);
  game.launch(scope, game.binary("crowd"), [link, "100"]);
  await game.saying(page, "100 birds");
  return { page, link };
}

await game.withScope(async (scope) => {
  const { page, link } = await crowdedRoom(scope);
  await game.press(page, "Start race");
  await sleep(4000);
  report("browser", await page.evaluate((seconds) => {
    /** @type {number[]} */
    const times = [];
    const request = window.requestAnimationFrame;
    window.requestAnimationFrame = (frame) => request((now) => {
      const began = performance.now();
      frame(now);
      times.push(performance.now() - began);
    });
    return new Promise((done) => setTimeout(() => done(times), seconds * 1000));
  }, SECONDS));
  if (process.argv[2]) await page.screenshot({ path: process.argv[2] });
  await page.close();

  /** @type {number[]} */
  const times = [];
  const args = [link, "--watch", "--profile", game.scratchFolder()];
  const desktop = await game.startDesktop(scope, args, { program: game.binary("examples/frame_time") });
  desktop.lines.on("line", (line) => times.push(Number(line)));
  await sleep(SECONDS * 1000);
  report("desktop", times);
});
