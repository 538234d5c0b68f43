// Saves a post for later, or unsaves it. Nothing moves, so a second press takes it back.

import { call } from "./api.js";
import { attempt } from "./forms.js";
import { announce } from "./parts.js";

async function toggle({ dataset: { saves }, firstElementChild: button }) {
  const isSaved = button.ariaPressed !== "true";
  await call(isSaved ? "PUT" : "DELETE", `/saved/${saves}`);
  for (const each of document.querySelectorAll(`[data-saves="${saves}"] button`)) each.ariaPressed = isSaved;
  announce(isSaved ? "Saved for later." : "No longer saved.");
}

document.addEventListener("submit", ({ target: form }) => form.dataset.saves && attempt(form, "", () => toggle(form)));
