// Ties the time slider, the map and the words beside it together.

import { announce, fetchPart } from "../parts.js";
import { GRAIN, hoursOf } from "./hours.js";
import { draw } from "./map.js";
import { updatePanel, view } from "./panel.js";
import { isPlaying, pause, play } from "./player.js";
import "./progress.js";
import { sceneAt } from "./scene.js";
import "./visits.js";

const byId = (id) => document.getElementById(id);
const [stage, slider] = [byId("stage"), byId("time")];
let film = JSON.parse(stage.dataset.film);
const hours = hoursOf(film.hours);
let position, scene, pointedAt;

const end = () => hours.toSlider(film.last);
const isAtEnd = () => position >= end();

function drawAt(value) {
  position = Math.min(Math.max(value, 0), end());
  const [minute, rounded] = [position, position - (position % GRAIN)].map(hours.toMinute);
  const chosen = view.get("show") === "resident" ? Number(view.get("resident")) : undefined;
  Object.assign(slider, { max: end(), step: GRAIN }).value = hours.toSlider(rounded);
  slider.ariaValueText = byId("clock").textContent = hours.inWords(rounded);
  view.set("minute", rounded);
  scene = sceneAt(film, minute);
  draw(film, scene, { minute, hour: hours.hour(minute), chosen, named: pointedAt ?? chosen });
}

function moveTo(value) {
  const before = view.get("minute");
  drawAt(value);
  if (view.get("minute") !== before) updatePanel();
}

function skip(halfHours) {
  const { step } = film.hours;
  const minute = hours.toMinute(position);
  const wanted = hours.halfHour(halfHours > 0 ? minute + step : minute - 1);
  const value = hours.toSlider(wanted);
  moveTo(value === position ? position + halfHours * GRAIN : value); // Over the night.
}

async function open(changes, takesFocus) {
  for (const passing of ["whole", "said"]) view.delete(passing);
  for (const [name, value] of changes) view.set(name, value);
  drawAt(changes.has("minute") ? hours.toSlider(Number(changes.get("minute"))) : position);
  await updatePanel();
  if (!takesFocus) return;
  byId("shown").focus({ preventScroll: true });
  byId("panel").firstElementChild.scrollIntoView({ block: "nearest" });
  byId("shown").scrollIntoView({ block: "nearest" });
}

function playOrPause() {
  if (isPlaying()) return pause();
  if (isAtEnd()) moveTo(0);
  play({ advance: (minutes) => moveTo(position + minutes), skip, isBusy: () => scene.isBusy, isAtEnd });
}

document.addEventListener("click", (event) => {
  const control = event.target.closest("#play, [data-skip], [data-resident], [data-view], [data-run]");
  if (!control || event.ctrlKey || event.metaKey || event.shiftKey) return;
  const { skip: halfHours, resident } = control.dataset;
  if (control.id === "play") return playOrPause();
  if (halfHours) return skip(Number(halfHours));
  if (resident) return open(new URLSearchParams({ show: "resident", resident }), true);
  event.preventDefault();
  const changes = new URLSearchParams(control.search);
  // Another run opens on the same view, so that the two can be compared.
  if ("run" in control.dataset) return location.assign(`?${new URLSearchParams({ ...Object.fromEntries(view), run: changes.get("run") })}`);
  open(changes, !control.matches(".tabs a, .button"));
});

stage.addEventListener("input", ({ target }) => moveTo(target === slider ? slider.valueAsNumber : position));

stage.addEventListener("pointerover", ({ target, pointerType }) => {
  const figure = pointerType === "touch" ? null : target.closest("[data-resident]");
  pointedAt = figure ? Number(figure.dataset.resident) : undefined;
  drawAt(position);
});

// A question is put at one time, which should not run on while it is typed.
document.addEventListener("focusin", ({ target }) => target.matches("#panel input") && pause());

// The slider grows with a running town, and follows it if it was at the end.
document.addEventListener("lived", () =>
  fetchPart(location.href, "stage").then((fresh) => {
    const follows = isAtEnd() && !document.activeElement.matches("#panel input");
    film = JSON.parse(fresh.dataset.film);
    drawAt(follows ? end() : position);
    return updatePanel();
  }, (error) => announce(error.message)),
);

drawAt(hours.toSlider(film.minute));
