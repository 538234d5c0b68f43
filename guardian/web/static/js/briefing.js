// Loads what is opened in the briefing, and fills in what was not ready when it was drawn.

import { call } from "./api.js";
import { element, fetchPart, refresh } from "./parts.js";

const [WHILE_EMPTY, FOR_SUMMARIES] = [2000, 8000];

async function load(drawer) {
  if (drawer.ariaBusy || drawer.querySelector(":scope > .opened")) return;
  drawer.ariaBusy = "true";
  drawer.querySelector(":scope > .problem")?.remove();
  try {
    const opened = await fetchPart(drawer.dataset.load, "opened");
    opened.removeAttribute("id");
    opened.className = "opened";
    drawer.append(opened);
  } catch (error) {
    drawer.append(element("p", { className: "notice problem", role: "alert", textContent: error.message }));
  }
  drawer.ariaBusy = null;
}

document.addEventListener("toggle", ({ target }) => target.open && target.dataset.load && load(target), true);

// An item that is done with leaves the page, so the focus goes to the one that takes its place.
const items = () => [...document.querySelectorAll("#briefing .brief")].filter((each) => each.checkVisibility());
let acted = -1;

document.addEventListener("submit", ({ target: form }) => {
  const item = form.closest(".brief") ?? form.closest(".briefs")?.querySelector(".brief");
  acted = form.dataset.api && !form.closest(".post") ? items().indexOf(item) : -1;
});

document.addEventListener("redrawn", () => {
  const next = items()[acted] ?? items().at(-1);
  if (acted >= 0 && document.activeElement.matches("main")) next?.focus();
  acted = -1;
  watch();
});

let timer;

const SORTED = ".briefs:not(#brief-needs_answer, #brief-rest)";

// What can be read never moves, so a briefing is drawn again unasked only while nothing in it is sorted yet.
// After that, activity.js offers the redraw.
function watch() {
  clearTimeout(timer);
  const briefing = document.getElementById("briefing");
  if (briefing?.matches("[data-pending]")) briefing.closest("main").dataset.stale = "";
  if (briefing?.matches(`[data-pending]:not(:has(${SORTED}))`)) timer = setTimeout(ask, WHILE_EMPTY, redrawIfChanged);
  else if (briefing?.matches("[data-summarising]")) timer = setTimeout(ask, FOR_SUMMARIES, addSummaries);
}

async function ask(take) {
  try {
    if (!document.hidden) await take(await fetchPart("/briefing", "briefing"), document.getElementById("briefing"));
  } catch {
    return; // The next thing that the user does will say what is wrong.
  }
  watch();
}

async function redrawIfChanged(fresh, present) {
  const headline = (each) => each.querySelector(".headline").textContent;
  if (headline(fresh) === headline(present) && !fresh.querySelector(SORTED)) return;
  if (!present.querySelector("[open]")) await refresh(present);
}

function addSummaries(fresh, present) {
  for (const summary of fresh.querySelectorAll("[data-summary]")) present.querySelector(`#${summary.id}:not([data-summary])`)?.replaceWith(summary);
  present.toggleAttribute("data-summarising", "summarising" in fresh.dataset);
}

// The demo should not open empty, even with the schedule off.
if (document.querySelector("#briefing[data-fetches]")) call("POST", "/sync").catch(() => {});
watch();
