// Sends each form with `data-api="METHOD /path"` to the API. Then it redraws the part of the page that the form is in,
// unless `data-then` says to go elsewhere or save the answer, or `data-report` puts the answer into words. Then
// `data-redraws` may name a part to redraw. With `data-undo="METHOD /path"`, `data-done` comes with an offer to undo.
// Both may name fields of the answer, as `{id}`.

import { agree, call } from "./api.js";
import { fieldAt, fieldsOf } from "./fields.js";
import { announce, mark, refresh, tell, underWay, unsaved } from "./parts.js";
import { offerUndo } from "./undo.js";

const WANTED = { number: "Enter a number.", time: "Enter a time of day.", date: "Enter a date.", "datetime-local": "Enter a date and a time.", file: "Choose a file." };

// Shows that the form is busy, and why if it fails. The task may give a last word.
export async function attempt(form, busy, task) {
  if (form.ariaBusy === "true") return;
  const wasUnsaved = unsaved.delete(form);
  form.ariaBusy = "true";
  tell(form, busy);
  try {
    tell(form, await task());
  } catch (error) {
    if (wasUnsaved) unsaved.add(form);
    explain(form, error);
  }
  form.ariaBusy = "false";
}

function explain(form, { message, field: path, isDeclined }) {
  const field = path && fieldAt(form, path);
  tell(form, field ? "" : message, !isDeclined);
  if (!field) return;
  mark(field, message);
  field.focus();
}

function isFilledIn(form) {
  const wrong = [...form.querySelectorAll(":is(input, select, textarea):invalid")];
  for (const field of form.querySelectorAll("[aria-invalid]")) mark(field);
  for (const field of wrong) {
    const isLacking = field.validity.valueMissing || field.validity.badInput;
    mark(field, isLacking ? (WANTED[field.type] ?? "Fill this in.") : field.validationMessage);
  }
  wrong[0]?.focus();
  return !wrong.length;
}

async function save(response, name) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(await response.blob());
  link.download = name ?? response.headers.get("Content-Disposition").match(/filename="(.+)"/)[1];
  link.click();
  return `Your browser is saving ${link.download}.`;
}

const filledIn = (text, answer) => text.replace(/{(\w+)}/g, (_, key) => [answer[key]].flat().join(" "));

async function send(form, submitter) {
  const { api, then, report, redraws, done, undo, name, confirm: question } = form.dataset;
  const [method, path] = api.split(" ");
  if (question) agree(question);
  const body = form.querySelector("[type=file]:not([name])")?.files[0] ?? (await fieldsOf(form, submitter));
  underWay.add(form);
  const response = await call(method, path, ["GET", "DELETE"].includes(method) ? undefined : body).finally(() => underWay.delete(form));
  if (then === "save") return save(response, name);
  if (then) return location.assign(then === "follow" ? (await response.json()).url : then);
  if (report) {
    const answer = await response.json();
    if (redraws) await refresh(document.getElementById(redraws));
    return filledIn(report, answer);
  }
  await refresh(form.closest("[data-part]") ?? document.querySelector("main"));
  if (!undo) return announce(done);
  const answer = await response.json();
  offerUndo(filledIn(done, answer), filledIn(undo, answer));
}

document.addEventListener("submit", (event) => {
  const { target: form, submitter } = event;
  if (!form.dataset.api) return;
  event.preventDefault();
  if (isFilledIn(form)) attempt(form, form.dataset.busy, () => send(form, submitter));
});
