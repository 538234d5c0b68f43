// Says what Guardian is doing in the background. The page never changes under the reader: it offers a redraw.

import { call } from "./api.js";
import { announce, element, refresh } from "./parts.js";

const OFFERED_FOR = 15000;
const box = document.getElementById("activity");
const megabytes = (bytes) => Math.round(bytes / 1e6).toLocaleString();

function download({ stage, name, done_bytes: done, total_bytes: total }) {
  const textContent = `${stage} ${name}: ${megabytes(done)} of ${megabytes(total)} MB`;
  return [element("p", { textContent }), element("progress", { value: done, max: total || 1, ariaLabel: name })];
}

let timer;

async function watch() {
  const status = await call("GET", "/status").then((answer) => answer.json(), () => null);
  const isReading = status?.pending && !status.stalled;
  if (status) {
    const shown = status.downloads.flatMap(download);
    const stale = document.querySelector("main[data-stale]");
    if (stale && !shown.length) {
      if (!isReading) setTimeout(() => delete stale.dataset.stale, OFFERED_FOR);
      shown.push(isReading ? "Reading what is new…" : element("button", { className: "plain", textContent: "Done reading. Show the result", onclick: () => refresh(document.querySelector("main")).catch((error) => announce(error.message)) }));
    }
    const text = shown.map((each) => each.textContent ?? each).join("");
    if (text !== box.textContent) box.replaceChildren(...shown);
  }
  clearTimeout(timer);
  timer = setTimeout(watch, isReading || status?.downloads.length ? 1000 : 5000);
}

if (box) {
  document.addEventListener("redrawn", watch);
  document.addEventListener("downloading", watch);
  watch();
}
