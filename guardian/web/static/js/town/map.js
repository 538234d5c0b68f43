// Shows a scene on the map: who is where, who talks, who has heard, and the light of the hour.

import { FULL_SIZE } from "./scene.js";

const DUSK = { from: 17.5, to: 21.5 };
const [map, tag] = ["map", "name-tag"].map((id) => document.getElementById(id));
const [drawn, plots] = [".figure", ".plot"].map((kind) => [...map.querySelectorAll(kind)]);
const placed = ({ x, y, size }) => `translate(${x}px, ${y}px) scale(${size / FULL_SIZE})`;

function bubbleOver(one, other) {
  const bubble = document.createElementNS(map.namespaceURI, "use");
  bubble.setAttribute("href", "#bubble");
  bubble.style.transform = placed({ x: (one.x + other.x) / 2, y: one.y - one.size / 4, size: one.size });
  return bubble;
}

function label({ name }, { stay, isWalking, x, y }, places) {
  const { width, height } = map.viewBox.baseVal;
  tag.querySelector("strong").textContent = name;
  tag.querySelector(".fiction").hidden = isWalking || !stay.isFiction;
  tag.querySelector("bdi").textContent = isWalking ? `on the way to ${places[stay.place].name}` : [stay.doing, stay.thing].filter(Boolean).join(" · ");
  // It hangs below the crowd, but on the last street there is no room.
  const below = (isWalking ? y : places[stay.place].street) + FULL_SIZE / 2;
  const [top, lift] = below < height - 2 * FULL_SIZE ? [below, 0] : [y - FULL_SIZE / 2, -100];
  Object.assign(tag.style, { left: `${(100 * x) / width}%`, top: `${(100 * top) / height}%`, translate: `${(-100 * x) / width}% ${lift}%` });
}

// `chosen` is the resident who is open, and `named` the one whose name tag shows.
export function draw({ residents, places }, { figures, pairs, present }, { minute, hour, chosen, named }) {
  const hasHeard = (resident, news) => (resident.heard[news] ?? Infinity) <= minute;
  const news = document.querySelector("[name=news]:checked")?.value;
  drawn.forEach((figure, number) => {
    figure.style.transform = placed(figures[number]);
    figure.classList.toggle("heard", hasHeard(residents[number], news));
    figure.classList.toggle("chosen", number === chosen);
  });
  plots.forEach((plot, number) => plot.classList.toggle("lit", present.has(number)));
  document.getElementById("bubbles").replaceChildren(...pairs.map(([one, other]) => bubbleOver(figures[one], figures[other])));
  map.querySelector(".dusk").style.opacity = Math.min(Math.max((hour - DUSK.from) / (DUSK.to - DUSK.from), 0), 1);
  document.querySelectorAll("[data-heard]").forEach((count, index) => {
    count.textContent = `${residents.filter((each) => hasHeard(each, index)).length} of ${residents.length}`;
  });
  tag.hidden = named === undefined;
  if (!tag.hidden) label(residents[named], figures[named], places);
}
