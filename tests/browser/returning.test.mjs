// Reloads, second tabs, other devices, and a server that says no.

import assert from "node:assert/strict";
import { test } from "node:test";
import * as game from "./harness.mjs";

test("a first-time visitor who reloads in mid-race flies on as the same bird", async (t) => {
  const server = await game.startServer(t);
  const page = await (await game.startBrowser(t, { serverIsGone: true })).visit(game.DESKTOP, server.url);
  await game.makeRoom(page);
  await game.press(page, "Start race");
  await game.onScreen(page, "race");
  await page.keyboard.press("Space");
  await page.waitForTimeout(500);

  await page.reload();
  await game.onScreen(page, "race");
  await page.waitForTimeout(3000);
  await page.keyboard.press("ArrowUp");
  await page.waitForTimeout(500);

  // A second tab takes the seat over. The first says so and stays out.
  const second = await page.context().newPage();
  await second.goto(page.url());
  await game.onScreen(second, "race");
  await game.saying(page, "another tab");
  await second.waitForTimeout(3000);
  await second.mouse.click(300, 300);
  await second.waitForTimeout(500);
  await game.onScreen(page, "refused");

  await server.stop();
  await game.saying(second, "Reconnecting");
  await Promise.all([page.close(), second.close()]);
  assert.deepEqual(game.query(server.data, "SELECT (SELECT COUNT(*) FROM players), flaps FROM runs"), ["1|3"]);
});

test("a wrong code and a server that is gone each get a sentence and a way back", async (t) => {
  const server = await game.startServer(t);
  const browser = await game.startBrowser(t, { serverIsGone: true });
  const page = await browser.visit(game.DESKTOP, `${server.url}/r/KT7MWC`);
  await game.saying(page, "There is no room with that code.");
  await game.press(page, "Back");
  await game.press(page, "Join a room");
  await game.onScreen(page, "join");
  await page.keyboard.type("abc\n");
  await game.saying(page, "six letters and digits");
  await page.keyboard.press("Escape");
  await game.onScreen(page, "home");

  await server.stop();
  await game.saying(page, "cannot be reached");
  await game.startServer(t, { data: server.data, port: server.port });
  await game.makeRoom(page);
});

test("a player moves to another device by their key, and deletes themselves there", async (t) => {
  const server = await game.startServer(t);
  const browser = await game.startBrowser(t);
  const laptop = await browser.visit(game.DESKTOP, server.lanUrl);
  await game.rename(laptop, "Ada");
  await game.press(laptop, "Settings");
  await game.press(laptop, "Show my key");
  await game.press(laptop, "Copy the key");
  await game.saying(laptop, "Copied.");

  const phone = await browser.visit(game.PHONE, server.lanUrl);
  await game.press(phone, "Settings");
  await game.press(phone, "Enter a key");
  await phone.getByLabel("Player key").fill("0000 1111");
  await game.press(phone, "Switch player");
  await game.saying(phone, "does not know that player");
  await phone.getByLabel("Player key").fill("");
  await phone.keyboard.press("Control+V");
  await game.press(phone, "Switch player");
  await game.saying(phone, /^Ada$/m);

  await game.press(phone, "Settings");
  await game.press(phone, "Delete player");
  await game.onScreen(phone, "delete");
  await game.press(phone, "Delete");
  await game.saying(phone, "has been deleted");
  await laptop.reload();
  await game.saying(laptop, "does not know that player");
  await game.press(laptop, "New player");
  await game.makeRoom(laptop);
});

test("the mute is remembered, and sound starts with the first tap", async (t) => {
  const server = await game.startServer(t);
  const page = await (await game.startBrowser(t)).visit(game.PHONE, server.lanUrl);
  await game.press(page, "Mute");
  await game.until("sound runs", () => page.evaluate(() => audio_context?.state === "running"));
  await page.reload();
  await game.press(page, "Unmute");
});
