// In the form that starts a town, `data-when="NAME=VALUE"` shows a part only with that choice. A hidden field is not sent.

const form = document.getElementById("start");

function follow() {
  const { scenario, rule, users } = form.elements;
  for (const part of form.querySelectorAll("[data-when]")) {
    const [name, value] = part.dataset.when.split("=");
    part.hidden = form.elements[name].value !== value;
    for (const field of part.querySelectorAll("input")) field.disabled = part.hidden;
  }
  rule?.setAttribute("placeholder", scenario.selectedOptions[0].dataset.rule);
  users?.setAttribute("list", `cast-${scenario.value}`);
}

if (form) {
  form.addEventListener("change", follow);
  follow();
}
