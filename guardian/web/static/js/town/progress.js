// Keeps a running town's progress up to date, and tells the page with a `lived` event when the town has moved on.

import { announce, fetchPart, redraw, refresh } from "../parts.js";

const EVERY = 2000;
const ENDINGS = { done: "The town is done.", failed: "The town has stopped.", paused: "The town is paused." };
const byId = (id) => document.getElementById(id);
const stepOf = (card) => card.querySelector("#step")?.textContent;

async function look(card) {
  const fresh = await fetchPart(card.dataset.part, card.id);
  if (!card.isConnected) return; // One of its buttons came first.
  const { state } = fresh.dataset;
  if (state !== "running" || stepOf(fresh) !== stepOf(card)) document.dispatchEvent(new Event("lived"));
  // The button stays, or a screen reader would read it out each time.
  if (state === "running") return byId("standing").replaceWith(fresh.querySelector("#standing"));
  redraw(card, fresh);
  announce(ENDINGS[state]);
  if (byId("report")) await refresh(byId("report"));
}

async function watch() {
  const card = byId("progress");
  if (card.dataset.state === "running" && !document.hidden) await look(card).catch((error) => announce(error.message));
  setTimeout(watch, EVERY);
}

setTimeout(watch, EVERY);
