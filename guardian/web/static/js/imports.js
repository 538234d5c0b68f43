// Shows what the chosen files would add, asks about a date that can be read in two ways, and imports on a yes.

import { call } from "./api.js";
import { attempt } from "./forms.js";
import { element, refresh } from "./parts.js";

const byId = (id) => document.getElementById(id);
const dayName = (day) => new Date(day).toLocaleDateString("en-GB", { dateStyle: "long", timeZone: "UTC" });
let chosen, order;

function inWords(verb, { added, known, undated, first_day: first, last_day: last }) {
  return [
    `${verb}: ${added.toLocaleString("en")}.`,
    known && `Already there: ${known.toLocaleString("en")}.`,
    undated && `With no date, and so dated today: ${undated.toLocaleString("en")}.`,
    first && (first === last ? `The entries are of ${dayName(first)}.` : `The entries run from ${dayName(first)} to ${dayName(last)}.`),
  ].filter(Boolean).join(" ");
}

function show(lines = [], next = null) {
  byId("import-preview").replaceChildren(...lines.map((textContent) => element("p", { textContent })));
  for (const id of ["import-order", "import-go"]) byId(id).hidden = id !== next;
}

// The fields rest meanwhile, so that what is shown is always of the files that are chosen.
function send(form, isPreview) {
  return attempt(form, isPreview ? "Reading…" : "Importing. You can chat meanwhile in another tab…", async () => {
    const [body, fields] = [new FormData(), form.querySelectorAll("input")];
    show();
    if (!chosen.length) throw new Error("That folder holds no text, Markdown, CSV or JSON. Choose another.");
    for (const file of chosen) body.append("files", file, file.webkitRelativePath || file.name);
    for (const field of fields) field.disabled = true;
    try {
      const query = new URLSearchParams({ preview: isPreview, ...(order && { date_order: order }) });
      const found = await (await call("POST", `/memory-uploads?${query}`, body)).json();
      if (found.ambiguous) show([`In “${found.ambiguous}”, which comes first?`], "import-order");
      else if (isPreview) show([inWords("Memories to add", found), ...found.remarks], found.added ? "import-go" : null);
      else show([inWords("Memories added", found)]);
    } finally {
      for (const field of fields) field.disabled = false;
    }
    form.querySelector(".actions:not([hidden]) button")?.focus();
    if (isPreview) return;
    form.reset();
    await refresh(byId("imports"));
  });
}

document.addEventListener("change", ({ target }) => {
  const { form } = target;
  if (form?.id !== "import") return;
  const isRead = (file) => !target.webkitdirectory || form.dataset.suffixes.split(" ").some((suffix) => file.name.toLowerCase().endsWith(suffix));
  [chosen, order] = [[...target.files].filter(isRead), undefined];
  for (const other of form.querySelectorAll("input")) if (other !== target) other.value = "";
  if (target.files.length) send(form, true);
  else show();
});

document.addEventListener("submit", ({ target: form, submitter }) => {
  if (form.id !== "import") return;
  order = submitter.value || order;
  send(form, Boolean(submitter.value));
});
