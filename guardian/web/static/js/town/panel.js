// Has the server draw the words beside the map for the view, which the page's address keeps.

import { announce, fetchPart, redraw } from "../parts.js";

const REST = 400; // Between two requests, while the time moves.
export const view = new URLSearchParams(location.search);
let [queue, waiting, drawn] = [Promise.resolve(), null, ""];

async function load() {
  waiting = null;
  history.replaceState(history.state, "", `?${view}`);
  const fresh = await fetchPart(`${location.pathname}/panel?${view}`, "panel");
  if (fresh.outerHTML === drawn) return;
  drawn = fresh.outerHTML;
  const wasUnfocused = document.activeElement === document.body;
  redraw(document.getElementById("panel"), fresh);
  if (wasUnfocused) fresh.blur(); // A running town redraws it unasked.
}

// One request at a time. All changes that come meanwhile share the next.
export function updatePanel() {
  if (waiting) return waiting;
  waiting = queue.then(load).catch((error) => announce(error.message));
  queue = waiting.then(() => new Promise((resolve) => setTimeout(resolve, REST)));
  return waiting;
}
