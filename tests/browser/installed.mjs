// For .ci/install, which points WINGBEAT_BINARIES at a server and a game that it has installed.

import { test } from "node:test";
import * as game from "./harness.mjs";

test("an installed server serves the game, and a browser races the installed desktop game on it", async (t) => {
  const server = await game.startServer(t);
  const host = await (await game.startBrowser(t)).visit(game.PHONE, server.url);
  const code = await game.makeRoom(host);
  await game.raceTheDesktop(t, host, `${server.url}/r/${code}`);
  await game.until("both runs are on the board", async () => (await server.json("/api/v1/leaderboards/survival")).total === 2);
});
