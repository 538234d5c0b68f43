// Sends an interview or a whisper at the slider's time, and goes to the answer.

import { call } from "../api.js";
import { attempt } from "../forms.js";
import { underWay } from "../parts.js";
import { updatePanel, view } from "./panel.js";

document.addEventListener("submit", (event) => {
  const form = event.target;
  const { visit: path, kind, name: resident } = form.dataset;
  if (!path) return;
  event.preventDefault();
  attempt(form, "The model is writing their answer…", async () => {
    const body = { kind, resident, words: form.elements.words.value, run: Number(view.get("run")), minute: Number(view.get("minute")) };
    underWay.add(form);
    try {
      const { answer } = await (await call("POST", path, body)).json();
      form.reset();
      view.set("said", answer.log_id);
      await updatePanel();
      document.getElementById(`answer-${answer.log_id}`)?.focus();
    } finally {
      underWay.delete(form);
    }
  });
});
