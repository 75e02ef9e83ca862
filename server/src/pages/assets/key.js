// Trades a private server's key, from the link's fragment or the form, for a cookie, and loads the real page.

const form = /** @type {HTMLFormElement} */ (document.querySelector("form"));
const field = /** @type {HTMLInputElement} */ (form.querySelector("input"));
const status = /** @type {HTMLElement} */ (document.querySelector("[role=status]"));

/** @param {string} key */
async function enter(key) {
  const headers = { authorization: `Bearer ${encodeURIComponent(key.trim())}` };
  const answer = await fetch(new URL("../access", import.meta.url), { method: "POST", headers }).catch(() => null);
  if (answer?.ok) location.reload();
  else if (answer?.status === 401) status.textContent = "That is not this server's key. Ask its host for a new invitation.";
  else status.textContent = "The server cannot take a key just now. Try again in a minute.";
}

function enterByLink() {
  const key = new URLSearchParams(location.hash.slice(1)).get("key");
  if (!key) return;
  // Or a browser that keeps no cookies would reload for ever.
  history.replaceState(null, "", location.pathname + location.search);
  enter(key);
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  enter(field.value);
});
addEventListener("hashchange", enterByLink);
enterByLink();

export {};
