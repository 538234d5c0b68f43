// Brings a part of the page up to date from the server, which draws all markup.

import { request } from "./api.js";

export const element = (name, properties) => Object.assign(document.createElement(name), properties);

export async function fetchPart(url, id) {
  const response = await request(url);
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  if (!response.ok) throw new Error(page.querySelector("#fault")?.textContent ?? response.statusText);
  return page.getElementById(id);
}

// Forms with changes that have not been sent, and those that wait for their answer.
export const [unsaved, underWay] = [new WeakSet(), new WeakSet()];
document.addEventListener("input", ({ target }) => target.form && unsaved.add(target.form));

// What an element is known by from one drawing to the next.
function describe(each) {
  if (each.id) return each.id;
  const form = each.closest("form");
  const place = [each.parentElement.closest("[id]")?.id, form?.dataset.api, form?.querySelector(":scope > button")?.textContent];
  const drawer = each.closest("details");
  const words = (each.matches("details, summary") ? drawer.firstElementChild.firstChild : each.matches("a, button") ? each : null)?.textContent;
  return JSON.stringify([...place, each.tagName, each.getAttribute("name"), drawer?.className, words?.trim()]);
}

function byDescription(part) {
  const found = new Map();
  for (const each of part.querySelectorAll("form, details, summary, a, button, input, select, textarea, [tabindex], .preview")) {
    let key = describe(each);
    while (found.has(key)) key += "+";
    found.set(key, each);
  }
  return found;
}

// Puts the fresh part in the old one's place. What is open, unsaved, being sent or in focus stays so.
export function redraw(part, fresh) {
  const focused = document.activeElement;
  const hadFocus = part.contains(focused) || focused === document.body;
  const [before, after] = [byDescription(part), byDescription(fresh)];
  const twins = new Map([...before].map(([key, each]) => [each, after.get(key)]).filter(([, twin]) => twin));
  part.replaceWith(fresh);
  for (const [each, twin] of twins) {
    if (each.matches("details")) twin.open = each.open;
    if (!unsaved.has(each) && !underWay.has(each)) continue;
    twin.replaceWith(each);
    const preview = before.get(each.dataset.preview);
    if (!each.contains(preview ?? each)) twins.get(preview)?.replaceWith(preview);
    if (remarks.has(each)) anchorOf(each).after(remarks.get(each));
  }
  fresh.tabIndex = -1;
  for (const candidate of hadFocus ? [fresh, twins.get(focused), focused] : []) candidate?.focus({ preventScroll: true });
  document.dispatchEvent(new Event("redrawn"));
}

// `data-part` names the page that draws the part, if it is not this one.
export async function refresh(part) {
  const fresh = await fetchPart(part.dataset.part || location.href, part.id);
  const present = document.getElementById(part.id); // Another redraw may have come first.
  if (!fresh || !present) return refresh(document.querySelector("main"));
  fresh.classList.toggle("reply", present.classList.contains("reply"));
  redraw(present, fresh);
}

let fading;

export function announce(text = "") {
  const announcer = document.getElementById("announcer");
  announcer.textContent = text;
  clearTimeout(fading);
  fading = setTimeout(() => announcer.replaceChildren(), 4000);
}

// Messages set commands in backticks.
const withCode = (text) => text.split(/`([^`]+)`/).map((textContent, index) => (index % 2 ? element("code", { textContent }) : textContent));
const anchorOf = (form) => form.closest(".foot, .actions, .bar") ?? form;
const remarks = new WeakMap();

export function tell(form, text, isProblem = false) {
  const anchor = anchorOf(form);
  if (anchor.nextElementSibling?.matches(".feedback")) anchor.nextElementSibling.remove();
  remarks.delete(form);
  if (!text) return;
  const line = element("p", { className: isProblem ? "feedback notice problem" : "feedback", role: isProblem ? "alert" : "status" });
  line.append(...withCode(text));
  anchor.after(line);
  remarks.set(form, line);
}

const mistakes = new WeakMap();
let count = 0;

// Says beside a field what is wrong with it. With no text, takes that away.
export function mark(field, text) {
  mistakes.get(field)?.remove();
  field.ariaInvalid = text ? "true" : null;
  field.removeAttribute("aria-errormessage");
  if (!text) return;
  const line = element("span", { className: "mistake", role: "alert", id: `mistake-${++count}` });
  line.append(...withCode(text));
  (field.closest(".row, label") ?? field).after(line);
  field.setAttribute("aria-errormessage", line.id);
  mistakes.set(field, line);
}

document.addEventListener("input", ({ target }) => mark(target));
