// Keeps a running town's progress up to date, and tells the page with a `lived` event when the town has moved on.

import { announce, fetchPart, redraw, refresh } from "../parts.js";

const EVERY = 2000;
const ENDINGS = { done: "The town is done.", failed: "The town has stopped.", paused: "The town is paused." };
const byId = (id) => document.getElementById(id);
const standing = () => ({ state: byId("progress").dataset.state, step: byId("step")?.textContent });
let before = standing();

async function update(card) {
  const fresh = await fetchPart(card.dataset.part, card.id);
  if (!card.isConnected) return; // One of its buttons came first.
  // The button stays, or a screen reader would read it out each time.
  if (fresh.dataset.state === "running") byId("standing").replaceWith(fresh.querySelector("#standing"));
  else redraw(card, fresh);
}

async function look() {
  if (standing().state === "running") await update(byId("progress"));
  const [was, now] = [before, standing()];
  before = now;
  if (was.state !== now.state || was.step !== now.step) document.dispatchEvent(new Event("lived"));
  if (was.state === now.state || now.state === "running") return;
  announce(ENDINGS[now.state]);
  if (byId("report")) await refresh(byId("report"));
}

async function watch() {
  if (!document.hidden) await look().catch((error) => announce(error.message));
  setTimeout(watch, EVERY);
}

setTimeout(watch, EVERY);
