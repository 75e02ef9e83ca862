// The pages for people, and the manual's overlay, in a real browser.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { promisify } from "node:util";
import { DESKTOP, PHONE, binary, scratchFolder, startBrowser, startServer } from "./harness.mjs";

/** @typedef {import("./harness.mjs").Scope} Scope */
/** @typedef {import("./harness.mjs").Page} Page */

const run = promisify(execFile);
const MARKUP = `"><img src=x>&lt;</a`;

/** @param {Scope} scope @param {number} players */
async function filledServer(scope, players) {
  const data = scratchFolder();
  await run(binary("fill"), ["--data", data, "--players", String(players)]);
  return startServer(scope, { data });
}

/** Two new players fly a survival race and score one gate each. @param {string} url */
const race = (url) => run(binary("swarm"), ["--url", url, "--players", "2", "--gates", "1", "--seconds", "1"]);

/** Renames a player in the database, since filled players' tokens are not kept. @param {string} data @param {string} id */
const renameToMarkup = (data, id) =>
  run("python3", [
    "-c",
    "import sqlite3, sys; db = sqlite3.connect(sys.argv[1]); db.execute('UPDATE players SET name = ? WHERE id = ?', (sys.argv[2], int(sys.argv[3]))); db.commit()",
    `${data}/wingbeat.db`,
    MARKUP,
    String(BigInt.asIntN(64, BigInt(`0x${id}`))),
  ]);

/** @param {Page} page */
async function assertPlainAndFitting(page) {
  assert.equal(await page.locator("main img").count(), 0, "a name became an element");
  const overflow = await page.evaluate(() => document.documentElement.scrollWidth - document.documentElement.clientWidth);
  assert.equal(overflow, 0, `${page.url()} is wider than the screen`);
}

for (const [who, device] of Object.entries({
  "a visitor at a desk": DESKTOP,
  "a phone without JavaScript": { ...PHONE, javaScriptEnabled: false },
})) {
  test(`${who} walks from the board to a player and a run, and sees markup in a name as text`, async (t) => {
    const server = await filledServer(t, 45);
    const { player, run_id } = (await server.json("/api/v1/leaderboards/sprint?limit=25")).entries[24];
    await renameToMarkup(server.data, player.id);
    const page = await (await startBrowser(t)).visit(device, `${server.lanUrl}/leaderboard?board=rating`);
    /** @type {Set<string>} */
    const origins = new Set();
    page.on("request", (request) => origins.add(new URL(request.url()).origin));
    /** @param {string} name */
    const follow = (name) => page.getByRole("link", { name, exact: true }).first().click();

    await follow("Sprint");
    await follow("Next ›");
    await page.getByText(MARKUP).waitFor();
    await assertPlainAndFitting(page);

    await follow(MARKUP);
    await page.getByRole("heading", { name: MARKUP }).waitFor();
    await page.getByRole("img", { name: /^Rating over time/ }).waitFor();
    assert.equal(await page.title(), `${MARKUP} · Wingbeat`);
    await assertPlainAndFitting(page);

    await page.locator(`#runs a[href$="${run_id}"]`).click();
    await page.getByRole("img", { name: /^The flight over its course/ }).waitFor();
    assert.equal(await page.locator("#flight .pipe").count(), 2 * 30);
    assert.equal(await page.locator("tr.marked bdi").textContent(), MARKUP);
    await assertPlainAndFitting(page);
    const [download] = await Promise.all([page.waitForEvent("download"), follow("Download the replay")]);
    assert.match((await run(binary("wingbeat-server"), ["verify", await download.path()])).stdout, /^verified: sprint/);

    await follow("Leaderboard");
    const [{ player: leader }] = (await server.json("/api/v1/leaderboards/sprint")).entries;
    await page.getByLabel("Player's name").fill(leader.name.toUpperCase());
    await page.getByRole("button", { name: "Search" }).click();
    await page.getByRole("heading", { name: "Players" }).waitFor();
    await page.locator(`a[href$="${leader.id}"]`).waitFor();

    await follow("API");
    await page.getByRole("heading", { name: "Read a board" }).waitFor();
    await assertPlainAndFitting(page);
    assert.deepEqual([...origins], [server.lanUrl]);
  });
}

test("an open board, and the manual's overlay on another site, show a race as soon as it ends", async (t) => {
  const [server, elsewhere] = [await startServer(t), await startServer(t)];
  const browser = await startBrowser(t);
  const board = await browser.visit(DESKTOP, `${server.lanUrl}/leaderboard?board=survival`);
  await board.getByText("Nobody is here yet.").waitFor();
  await board.getByLabel("Player's name").fill("half-typed");

  // The other site is a second server only for convenience, so its policy is not under test.
  const overlay = await browser.visit({ ...DESKTOP, bypassCSP: true }, `${elsewhere.url}/players`);
  await overlay.evaluate((query) => history.replaceState(null, "", query), `?server=${server.url}`);
  await overlay.setContent(await readFile(new URL("../../docs/examples/overlay.html", import.meta.url), "utf8"));

  await race(server.url);
  await board.getByRole("link", { name: "1 gate", exact: true }).nth(1).waitFor();
  assert.equal(await board.getByLabel("Player's name").inputValue(), "half-typed");
  await overlay.getByRole("listitem").filter({ hasText: /: 1$/ }).nth(1).waitFor();
  // Or they would report their streams as cut when the server stops.
  await Promise.all([board.close(), overlay.close()]);
});

test("an invitation unfurls with a title and a picture, and says nothing of its room", async (t) => {
  const server = await startServer(t);
  const html = await (await fetch(`${server.url}/r/KT7MWC`)).text();
  assert.match(html, /<title>Come and race me in Wingbeat<\/title>/);
  assert.doesNotMatch(html, /KT7MWC|\{\{/);
  const picture = await fetch(html.match(/property="og:image" content="([^"]+)"/)?.[1] ?? "");
  assert.equal(picture.headers.get("content-type"), "image/png");
});
