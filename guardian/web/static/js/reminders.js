// Keeps the banner of reminders up to date, in a page that stays open.

import { call } from "./api.js";
import { fetchPart, redraw } from "./parts.js";

const EVERY = 10000;
const banner = () => document.getElementById("reminders");
let seen;

async function look() {
  const due = await (await call("GET", "/reminders")).text();
  if (due !== seen && (banner().childElementCount || JSON.parse(due).items.length)) {
    const fresh = await fetchPart("/reminders", "reminders");
    // A screen reader says what is drawn anew, and a redraw takes the focus, which news must not do.
    if (fresh.textContent !== banner().textContent) {
      if (banner().contains(document.activeElement)) redraw(banner(), fresh);
      else banner().replaceWith(fresh);
    }
  }
  seen = due;
}

// While Guardian is away, the banner stays as it is.
const lookQuietly = () => look().catch(() => {});

if (banner()) {
  setInterval(lookQuietly, EVERY);
  document.addEventListener("visibilitychange", () => document.hidden || lookQuietly());
}
