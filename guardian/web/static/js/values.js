// The Values page: says what a save did, and fills in what takes a moment to count or to read.

import { call } from "./api.js";
import { fieldsOf } from "./fields.js";
import { attempt } from "./forms.js";
import { announce, fetchPart, refresh } from "./parts.js";
import { pause } from "./preview.js";

const RECOUNT_MILLISECONDS = 2000;
let round;

async function bring(name) {
  const mine = round;
  try {
    const parts = (await fetchPart(`/values/${name}`, name)).querySelectorAll("[data-late]");
    if (round === mine) parts.forEach((part) => document.getElementById(part.id)?.replaceWith(part));
  } catch {
    for (const link of document.querySelectorAll(`a[href="/values/${name}"]`)) link.textContent = "Could not count. Try again";
  }
}

async function update() {
  const mine = (round = {});
  await bring("catches");
  if (document.querySelector(".offer")) bring("offers");
  bring("charts");
  while (round === mine && document.querySelector("[data-unsettled]")) {
    await pause(RECOUNT_MILLISECONDS);
    await bring("catches");
    if (!document.querySelector("[data-unsettled]")) bring("charts");
  }
}

function outcome({ changed, also, reading, meaning }) {
  if (also.length) return `That is ${also.length + 1} values.`;
  if (!changed) return "You hold this value already.";
  return reading.question ? "Saved, with one question for you." : `Saved. ${meaning}`;
}

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (form.id !== "new-value") return;
  event.preventDefault();
  attempt(form, "Reading your sentence…", async () => {
    const saved = await (await call("POST", "/values", await fieldsOf(form))).json();
    await refresh(document.querySelector("main"));
    document.getElementById(`value-${saved.id}`).focus();
    announce(outcome(saved));
  });
});

document.addEventListener("redrawn", update);
update();
