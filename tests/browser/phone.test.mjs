// Phones on a home network: touch, and plain HTTP under a name that is not loopback's.

import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import * as game from "./harness.mjs";

/** A host in the lobby of a survival room. @param {game.Scope} t */
async function party(t) {
  const server = await game.startServer(t);
  const browser = await game.startBrowser(t);
  const host = await browser.visit(game.PHONE, server.lanUrl);
  await game.rename(host, "Ada");
  const code = await game.makeRoom(host);
  await game.press(host, "Survival");
  await game.saying(host, "One life");
  return { server, browser, host, link: `${server.lanUrl}/r/${code}`, code };
}

test("a guest opens an invitation, changes their name, races with one flap a tap, and races again", async (t) => {
  const { server, browser, host, link, code } = await party(t);
  await game.saying(host, link.replace("http://", ""));
  await game.saying(host, "this network only");
  await game.press(host, "Copy link");
  await game.saying(host, "Copied.");

  const guest = await browser.visit(game.PHONE, `${link.toLowerCase()}/`);
  await game.onScreen(guest, "lobby");
  assert.equal(await guest.evaluate(() => isSecureContext), false);
  await game.press(guest, "Change your name");
  const field = guest.getByLabel("Your name", { exact: true });
  await field.fill("\u202eevil");
  await game.press(guest, "Done");
  await game.saying(guest, "direction of text");
  await field.fill("  Женя 小鳥 🐦 ");
  await game.press(guest, "Done");
  await game.saying(host, /^Женя 小鳥 🐦$/m);

  await game.press(host, "Start race");
  await game.onScreen(guest, "race");
  await guest.touchscreen.tap(180, 400);
  await game.onScreen(guest, "results");
  await game.saying(guest, "New personal best!");
  const [entry] = (await server.json("/api/v1/leaderboards/survival")).entries;
  assert.equal(entry.player.name, "Женя 小鳥 🐦");
  assert.equal((await server.json(`/api/v1/runs/${entry.run_id}`)).flaps, 1);

  await game.press(guest, "Race again");
  await game.press(host, "Race again");
  await Promise.all([guest, host].map((page) => game.onScreen(page, "countdown")));
  assert.equal(new URL(guest.url()).pathname, `/r/${code}`);
  assert.deepEqual(await guest.evaluate(() => [scrollY, visualViewport?.scale, String(getSelection())]), [0, 1, ""]);
});

test("a late joiner watches the race, and flies the next", async (t) => {
  const { browser, host, link, code } = await party(t);
  await game.press(host, "Sprint");
  const late = await browser.visit(game.PHONE, new URL(link).origin);
  await game.press(late, "Join a room");
  await late.getByLabel("Room code", { exact: true }).fill(` ${link} `);
  await game.press(host, "Start race");
  await game.onScreen(host, "race");
  await game.press(late, "Join");
  await game.onScreen(late, "watch");
  assert.equal(new URL(late.url()).pathname, `/r/${code}`);

  // The only flyer leaves, which ends the race and hands the room on.
  await game.press(host, "Leave");
  await game.onScreen(host, "leave");
  await game.press(host, "Leave");
  await game.saying(late, "You fly the next race.");
  await game.press(late, "Race again");
  await game.onScreen(late, "race");
});

test("flaps that go on as a race ends do not skip its results", async (t) => {
  const { host } = await party(t);
  await game.press(host, "Start race");
  await game.onScreen(host, "race");
  await host.evaluate(() => {
    const flap = () => document.querySelector("canvas")?.dispatchEvent(new KeyboardEvent("keydown", { code: "Space" }));
    const flapping = setInterval(flap, 100);
    const seen = new MutationObserver(() => document.body.dataset.screen === "results" && setTimeout(() => clearInterval(flapping), 1000));
    seen.observe(document.body, { attributes: true });
  });
  await game.onScreen(host, "results");
  await host.getByRole("button", { name: "Race again" }).waitFor({ state: "attached" });
  await sleep(1000);
  assert.equal(await host.evaluate(() => document.body.dataset.screen), "results");
});

test("a quick race starts after one tap, and Escape does not leave it unasked", async (t) => {
  const server = await game.startServer(t);
  const page = await (await game.startBrowser(t)).visit(game.PHONE, server.lanUrl);
  await game.press(page, "Quick race");
  await game.saying(page, "public");
  await game.onScreen(page, "race");
  await page.keyboard.press("Escape");
  await game.press(page, "Cancel");
  await game.onScreen(page, "race");
});

test("a bird that is picked before any room is remembered, without a complaint", async (t) => {
  const server = await game.startServer(t);
  const page = await (await game.startBrowser(t)).visit(game.PHONE, server.lanUrl);
  await game.press(page, "Change your name");
  await game.press(page, "Purple");
  await sleep(500);
  await game.saying(page, "It shows in races");
  assert.match(String(await page.evaluate(() => localStorage.getItem("wingbeat.preferences"))), /"colour":4/);
});
