// A button with `data-dictate` records, and has Guardian write the words into that field, for the user to check and send.
// The browser's own speech recognition would send the sound to its maker.

import { call } from "./api.js";
import { stopReading } from "./listening.js";
import { tell, unsaved } from "./parts.js";
import { download, noticeFor, report } from "./speech.js";

const REFUSED = "The browser may not use the microphone. Allow it for this page, beside the address, and try again.";
const TROUBLES = { NotAllowedError: REFUSED, SecurityError: REFUSED, NotFoundError: "No microphone was found. Connect one, and try again." };
const UNUSABLE = "The microphone could not be started. Check that it is connected and that no other program has it, and try again.";

// Of the one dictation that is under way.
let finish, discard;

async function microphone() {
  if (!navigator.mediaDevices) throw new Error("A browser gives the microphone only to a page on this computer or on HTTPS. Open Guardian in one of those ways, or type.");
  return navigator.mediaDevices.getUserMedia({ audio: true }).catch(({ name }) => Promise.reject(new Error(TROUBLES[name] ?? UNUSABLE)));
}

const release = (stream) => stream.getTracks().forEach((track) => track.stop());

async function record(stream, seconds, signal) {
  const [recorder, pieces] = [new MediaRecorder(stream), []];
  finish = () => recorder.stop();
  signal.addEventListener("abort", finish);
  const limit = setTimeout(finish, 1000 * seconds);
  await new Promise((onstop) => Object.assign(recorder, { onstop, ondataavailable: ({ data }) => pieces.push(data) }).start());
  clearTimeout(limit);
  finish = null;
  signal.throwIfAborted();
  return new Blob(pieces, { type: pieces[0]?.type });
}

// After what is there already. Setting a value ignores `maxlength`, so no word is lost, and sending says if it is too long.
function write(field, text) {
  field.value = `${field.value.trimEnd()} ${text}`.trimStart();
  field.focus();
  field.dispatchEvent(new Event("input", { bubbles: true }));
}

async function dictate(button, signal) {
  const { form, dataset } = button;
  const notice = await noticeFor("hearing");
  const stream = await microphone();
  if (notice) {
    release(stream);
    await download("hearing", notice, form, signal);
    return "Downloaded. Press Speak when you are ready.";
  }
  let sound;
  try {
    signal.throwIfAborted();
    button.ariaPressed = "true";
    tell(form, `Recording, for up to ${dataset.seconds / 60} minutes. Press the button again to finish, or Escape to discard.`);
    sound = await record(stream, dataset.seconds, signal);
  } finally {
    release(stream);
    button.ariaPressed = "false";
  }
  tell(form, "Writing it down…");
  const { text } = sound.size ? await (await call("POST", "/transcriptions", sound, { signal })).json() : {};
  if (!text) return "No speech was heard. Check the microphone, and try again.";
  write(document.getElementById(dataset.dictate), text);
  return "Written down by an AI. Check it before you send it.";
}

document.addEventListener("click", async ({ target }) => {
  const button = target.closest("[data-dictate]");
  if (!button) return;
  if (discard) return finish?.();
  const stopper = new AbortController();
  discard = () => stopper.abort();
  unsaved.add(button.form); // So that a redraw of the page keeps it.
  stopReading();
  await dictate(button, stopper.signal).then((outcome) => tell(button.form, outcome), (error) => report(button.form, error));
  discard = null;
});
document.addEventListener("keydown", ({ key }) => key === "Escape" && discard?.());
// The microphone is never on without its button in sight.
document.addEventListener("redrawn", () => finish && !document.querySelector("[data-dictate][aria-pressed=true]") && discard());
addEventListener("pagehide", () => discard?.());
