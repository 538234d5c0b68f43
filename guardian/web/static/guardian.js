// Sends forms to the API, streams the chat and shows background work. Text only ever enters a page as text.

const NOT_ANSWERING = "Guardian is not answering. Start it again, and try once more.";

async function call(method, path, body, headers = {}) {
  const response = await fetch(`/api/v1${path}`, {
    method,
    headers: { "Content-Type": "application/json", "X-Guardian-Page": "1", ...headers },
    body: body && JSON.stringify(body),
  }).catch(() => {
    throw new Error(NOT_ANSWERING);
  });
  if (!response.ok) throw new Error((await response.json()).detail);
  return response;
}

function tell(form, text, isProblem = false) {
  if (form.nextElementSibling?.matches(".feedback")) form.nextElementSibling.remove();
  if (!text) return;
  const line = document.createElement("p");
  line.className = isProblem ? "feedback notice problem" : "feedback quiet";
  line.setAttribute("role", isProblem ? "alert" : "status");
  line.textContent = text;
  form.after(line);
}

function fieldsOf(form, submitter) {
  const { "hours.start": start, "hours.end": end, ...fields } = Object.fromEntries(new FormData(form, submitter));
  if (start !== undefined) fields.hours = start || end ? { start, end } : null;
  for (const input of form.querySelectorAll("input")) {
    if (input.type === "checkbox") fields[input.name] = input.checked;
    if (input.type === "datetime-local") fields[input.name] ||= null;
    if ("list" in input.dataset) fields[input.name] = input.value.split(",").filter((each) => each.trim());
  }
  return fields;
}

async function send(form, fields) {
  const [method, path] = form.dataset.api.split(" ");
  const response = await call(method, path, Object.keys(fields).length ? fields : undefined);
  if (form.dataset.then === "follow") location.assign((await response.json()).url);
  else if (form.dataset.then) location.assign(form.dataset.then);
  else location.reload();
}

function addTurn(kind, text) {
  const turn = document.getElementById(`${kind}-turn`).content.firstElementChild.cloneNode(true);
  turn.firstElementChild.append(text);
  document.getElementById("turns").append(turn);
  return turn.firstElementChild;
}

async function* eventsOf(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unread = "";
  const read = () => reader.read().catch(() => Promise.reject(new Error(NOT_ANSWERING)));
  for (let chunk = await read(); !chunk.done; chunk = await read()) {
    const events = (unread + chunk.value).split("\n\n");
    unread = events.pop();
    for (const event of events) {
      const [, name, data] = event.match(/^event: (\w+)\ndata: (.*)$/s);
      yield [name, JSON.parse(data)];
    }
  }
}

async function chat(form, fields) {
  addTurn("chat", fields.message);
  form.reset();
  let reply;
  for await (const [name, data] of eventsOf(await call("POST", "/chat", fields, { Accept: "text/event-stream" }))) {
    if (name === "error") throw new Error(data.detail);
    if (name === "piece") (reply ??= addTurn("reply", "")).append(data.text);
    form.scrollIntoView({ block: "nearest" });
  }
  tell(form, "");
}

document.addEventListener("submit", async (event) => {
  const form = event.target;
  const handle = form.matches("#chat") ? chat : form.dataset.api ? send : null;
  if (event.submitter?.hasAttribute("formaction")) return tell(form, "Trying it on your recent posts…");
  if (!handle) return;
  event.preventDefault();
  if (form.ariaBusy === "true" || (form.dataset.confirm && !confirm(form.dataset.confirm))) return;
  const fields = fieldsOf(form, event.submitter);
  form.ariaBusy = "true";
  tell(form, form.dataset.busy);
  try {
    await handle(form, fields);
  } catch (error) {
    tell(form, error.message, true);
  }
  form.ariaBusy = "false";
});

// The page never changes under the reader. It says when there is something to reload for.
async function showActivity(line, sawWork) {
  const status = await call("GET", "/status").then((answer) => answer.json(), () => null);
  if (!status) return setTimeout(showActivity, 10000, line, sawWork);
  const megabytes = (bytes) => Math.round(bytes / 1e6).toLocaleString();
  const notes = status.downloads.map(
    (each) => `Downloading ${each.name}: ${megabytes(each.done_bytes)} of ${megabytes(each.total_bytes)} MB.`,
  );
  if (status.pending) notes.push("Guardian is reading what is new.");
  else if (sawWork) notes.push("Guardian has finished reading. Reload to see what it made of it.");
  line.textContent = notes.join(" ");
  line.hidden = !notes.length;
  const busy = status.pending || status.downloads.length;
  setTimeout(showActivity, busy ? 1000 : 10000, line, sawWork);
}

const activity = document.getElementById("activity");
if (activity) showActivity(activity, activity.dataset.pending !== "0");
