// Turns a form into the body of a request.

async function textOf(file) {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(await file.arrayBuffer());
  } catch {
    throw new Error(`${file.name} cannot be read as UTF-8 text. Save it again with the encoding UTF-8.`);
  }
}

function valueOf(field) {
  if (field.matches("[type=checkbox][value]")) return [...field.form.querySelectorAll(`[name="${field.name}"]:checked`)].map((each) => each.value);
  if (field.type === "checkbox") return field.checked;
  if (field.type === "file") return textOf(field.files[0]);
  if ("list" in field.dataset) return field.value.split(",").map((each) => each.trim()).filter(Boolean);
  if (!field.value && field.matches("[type=number], [type=time], [type=datetime-local], [data-optional]")) return null;
  return field.type === "number" ? field.valueAsNumber : field.value;
}

function isChanged(field) {
  if ("always" in field.dataset) return true;
  if (field.options) return !field.selectedOptions[0].defaultSelected;
  return field.type === "checkbox" ? field.checked !== field.defaultChecked : field.value !== field.defaultValue;
}

// A name such as `feed.pictures` makes an object, and each `data-item` makes an entry in a list.
export async function fieldsOf(form, submitter) {
  const [fields, items] = [{}, new Map()];
  for (const list of form.querySelectorAll("[data-items]")) {
    for (const item of list.querySelectorAll("[data-item]")) items.set(item, {});
    fields[list.dataset.items] = [...list.querySelectorAll("[data-item]")].map((item) => items.get(item));
  }
  for (const field of form.querySelectorAll("[name]:enabled")) {
    if ((field.type === "submit" && field !== submitter) || ("changesOnly" in form.dataset && !isChanged(field))) continue;
    const [name, inner] = field.name.split(".");
    const [target, value] = [items.get(field.closest("[data-item]")) ?? fields, await valueOf(field)];
    target[name] = inner ? { ...target[name], [inner]: value } : value;
  }
  return fields;
}

// The field at a path of that body, such as `feed.keep_days`, `exceptions.5` or `blocks.2.end`.
export function fieldAt(form, path) {
  const [list, index, ...rest] = path.split(".");
  const item = form.querySelectorAll(`[data-items="${CSS.escape(list)}"] [data-item]`)[index];
  const name = `${item ? rest.join(".") : path}.`;
  const fields = [...(item ?? form).querySelectorAll("[name]:not([type=hidden], button)")];
  return fields.find((field) => name.startsWith(`${field.name}.`) || `${field.name}.`.startsWith(name));
}

document.addEventListener("click", ({ target }) => {
  if (target.matches("[data-add], [data-remove]")) target.dispatchEvent(new Event("input", { bubbles: true }));
  if ("remove" in target.dataset) {
    target.closest("[data-items]").querySelector("[data-add]").focus();
    target.closest("[data-item]").remove();
  }
  if ("add" in target.dataset) {
    const template = target.previousElementSibling;
    template.before(template.content.cloneNode(true));
    template.previousElementSibling.querySelector("input").focus();
  }
  // `data-fill` puts the button's words in that field, for the user to change or send.
  if (target.dataset.fill) {
    const field = document.getElementById(target.dataset.fill);
    field.value = target.textContent;
    field.focus();
    field.dispatchEvent(new Event("input", { bubbles: true }));
  }
});
