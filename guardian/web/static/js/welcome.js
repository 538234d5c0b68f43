// The first conversation: a question at a time, then the answers as values to preview and confirm.

import { call } from "./api.js";
import { fieldsOf } from "./fields.js";
import { attempt } from "./forms.js";
import { pause, preview } from "./preview.js";

const LONGEST_WAIT_SECONDS = 20;
const byId = (id) => document.getElementById(id);
const [answers, confirmation, syncing] = [byId("answers"), byId("confirm"), byId("first-sync")];
const drafted = () => [...byId("drafted").querySelectorAll("input")].map((input) => input.value);
let firstSync;

// In this tab alone, so that a reload loses nothing, and Guardian still stores nothing before a yes.
const KEPT = "guardian-first-run";

function keep() {
  const said = [...answers.querySelectorAll(".asked:not([hidden]) input")].map((input) => input.value);
  const draft = answers.hidden ? { values: drafted().filter(Boolean), biography: confirmation.biography.value } : null;
  sessionStorage.setItem(KEPT, JSON.stringify({ said, draft }));
}

function takeUp({ said, draft }) {
  said.forEach((answer, index) => {
    const asked = answers.querySelectorAll(".asked")[index];
    [asked.hidden, asked.querySelector("input").value] = [false, answer];
  });
  if (draft) showDraft(draft);
}

async function sync() {
  const [line, retry] = syncing.children;
  [line.textContent, line.className, retry.hidden] = ["Fetching your timeline…", "", true];
  try {
    await call("POST", "/sync");
    line.textContent = "Your timeline is here.";
    byId("drafted").querySelectorAll("form").forEach(preview);
  } catch (error) {
    [line.textContent, line.className, retry.hidden] = [error.message, "notice problem", false];
  }
}

function addValue(statement, number) {
  const form = byId("drafted-value").content.firstElementChild.cloneNode(true);
  form.statement.value = statement;
  form.querySelector(".preview").id = form.dataset.preview = `preview-${number}`;
  form.addEventListener("submit", (event) => event.preventDefault());
  byId("drafted").append(form);
  preview(form);
}

function showDraft({ values, biography }) {
  [...values, ""].forEach(addValue);
  confirmation.biography.value = biography;
  const step = document.querySelector("[aria-current=step]");
  [step.ariaCurrent, step.nextElementSibling.ariaCurrent] = [null, "step"];
  [answers.hidden, document.querySelector(".lede").hidden, byId("draft").hidden] = [true, true, false];
  byId("draft").focus();
  keep();
}

async function readAnswers() {
  const { values, biography } = await (await call("POST", "/onboarding/draft", await fieldsOf(answers))).json();
  await firstSync;
  showDraft({ values: values.map((value) => value.statement), biography });
}

// So that the feed is first seen with its verdicts.
async function firstVerdicts() {
  for (let second = 0; second < LONGEST_WAIT_SECONDS; second++) {
    const { items } = await (await call("GET", "/feed?show=all&limit=1")).json();
    if (items[0]?.verdict.action !== "unjudged") return;
    await pause(1000);
  }
}

answers?.addEventListener("submit", (event) => {
  event.preventDefault();
  const next = answers.querySelector(".asked[hidden]");
  if (!next) return attempt(answers, "Reading your answers. The first time, this waits for a download…", readAnswers);
  next.hidden = false;
  next.querySelector("input").focus();
  keep();
});

confirmation?.addEventListener("submit", (event) => {
  event.preventDefault();
  attempt(confirmation, "Reading your timeline by these values…", async () => {
    const { items } = await (await call("POST", "/onboarding", { values: drafted(), biography: confirmation.biography.value })).json();
    sessionStorage.removeItem(KEPT);
    if (items.some((value) => value.reading.question)) return location.assign("/values");
    await firstVerdicts();
    location.assign("/feed?anyway=true");
  });
});

if (answers) {
  document.addEventListener("input", keep);
  byId("skip").addEventListener("submit", () => sessionStorage.removeItem(KEPT));
  takeUp(JSON.parse(sessionStorage.getItem(KEPT)) ?? { said: [] });
}
syncing?.querySelector("button").addEventListener("click", () => (firstSync = sync()));
firstSync = syncing && sync();
