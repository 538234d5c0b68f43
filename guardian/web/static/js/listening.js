// A button with `data-listen` plays the sound at that route while it is still being made, and stops it again.

import { call, NOT_ANSWERING } from "./api.js";
import { tell } from "./parts.js";
import { download, noticeFor, report } from "./speech.js";

const [HEADER_BYTES, RATE] = [44, 22050];
let reading;

export const stopReading = () => reading?.stopper.abort();

// Buttons are found by their route, as a redraw replaces them.
function showState() {
  for (const button of document.querySelectorAll("[data-listen]")) {
    const isOn = button.dataset.listen === reading?.path;
    button.classList.toggle("on", isOn);
    button.querySelector(".state").textContent = isOn ? "Stop" : "Listen";
  }
  if (!document.querySelector("[data-listen].on")) stopReading();
}

async function* samplesOf(response) {
  const reader = response.body.getReader();
  const read = () => reader.read().catch((error) => Promise.reject(error.name === "AbortError" ? error : new Error(NOT_ANSWERING)));
  let [left, toSkip] = [new Uint8Array(), HEADER_BYTES];
  for (let chunk = await read(); !chunk.done; chunk = await read()) {
    const bytes = new Uint8Array(await new Blob([left, chunk.value.subarray(toSkip)]).arrayBuffer());
    toSkip = Math.max(0, toSkip - chunk.value.length);
    const count = bytes.length >> 1;
    left = bytes.slice(2 * count);
    if (count) yield Float32Array.from(new Int16Array(bytes.buffer, 0, count), (each) => each / 2 ** 15);
  }
}

async function play(path, place, speaker, signal) {
  const stopped = new Promise((resolve) => signal.addEventListener("abort", resolve));
  const notice = await noticeFor("voice");
  if (notice) await download("voice", notice, place, signal);
  let [next, ended] = [0, null];
  for await (const samples of samplesOf(await call("GET", path, undefined, { signal }))) {
    const buffer = new AudioBuffer({ length: samples.length, sampleRate: RATE });
    buffer.copyToChannel(samples, 0);
    const source = new AudioBufferSourceNode(speaker, { buffer });
    source.connect(speaker.destination);
    next = Math.max(next, Math.ceil((speaker.currentTime + 0.05) * RATE));
    source.start(next / RATE);
    next += samples.length;
    ended = new Promise((resolve) => (source.onended = resolve));
  }
  await Promise.race([ended, stopped]);
}

document.addEventListener("click", async ({ target }) => {
  const button = target.closest("[data-listen]");
  if (!button) return;
  const [path, place] = [button.dataset.listen, button.closest(".bar, .under")];
  stopReading();
  if (reading?.path === path) return;
  // Made during the click, or a browser keeps it silent.
  const speaker = new AudioContext({ sampleRate: RATE });
  const mine = (reading = { path, stopper: new AbortController() });
  showState();
  tell(place, "");
  await play(path, place, speaker, mine.stopper.signal).catch((error) => report(place, error));
  speaker.close();
  if (reading === mine) reading = null;
  showState();
});
document.addEventListener("keydown", ({ key }) => key === "Escape" && stopReading());
document.addEventListener("redrawn", showState);
