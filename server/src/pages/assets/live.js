// Keeps a page fresh: when a race ends, fetches the page again and swaps its `data-live` part.

/** A busy server ends many races a second. */
const PAUSE_MS = 2000;
/** A browser gives up on a stream that was refused, as by a proxy during a restart. */
const REOPEN_MS = 10_000;

/** @type {EventSource | undefined} */
let feed;
let isStale = false;
let isRefreshing = false;

async function swap() {
  const response = await fetch(location.href);
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const [shown, fresh] = [document, page].map((it) => it.querySelector("[data-live]"));
  if (!shown || !fresh || shown.isEqualNode(fresh)) return;
  const focused = shown.querySelector("a:focus")?.getAttribute("href");
  shown.replaceWith(fresh);
  const links = [...fresh.querySelectorAll("a")];
  links.find((link) => link.getAttribute("href") === focused)?.focus({ preventScroll: true });
}

async function refresh() {
  isStale = true;
  if (isRefreshing) return;
  isRefreshing = true;
  while (isStale) {
    isStale = false;
    // If the server is away, the feed reconnects and asks again.
    await swap().catch(() => {});
    await new Promise((done) => setTimeout(done, PAUSE_MS));
  }
  isRefreshing = false;
}

// A browser has only six connections to a server, so hidden tabs give theirs up.
function follow() {
  feed?.close();
  if (document.hidden) return;
  feed = new EventSource(new URL("../api/v1/events?only=race", import.meta.url));
  feed.addEventListener("open", refresh);
  feed.addEventListener("race", refresh);
  feed.addEventListener("error", () => {
    if (feed?.readyState === EventSource.CLOSED) setTimeout(follow, REOPEN_MS);
  });
}

document.addEventListener("visibilitychange", follow);
follow();
