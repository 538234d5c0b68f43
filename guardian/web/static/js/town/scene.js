// Works out where on the map each resident is at a minute.

const YARD = { width: 128, height: 108, middle: 38, front: -8 }; // `middle` and `front` are measured back from the street.
export const FULL_SIZE = 27;

// Rows in front of the building. A crowd stands closer, and is drawn smaller.
function seats({ x, street }, count) {
  let size = FULL_SIZE;
  const across = () => 2 * Math.floor(YARD.width / size / 2); // Even, so that no pair is split.
  while (across() * Math.floor(YARD.height / size) < count) size -= 0.5;
  const rows = Math.ceil(count / across());
  const top = street - Math.max(YARD.middle + (rows * size) / 2, YARD.front + rows * size);
  return Array.from({ length: count }, (_, index) => {
    const row = Math.floor(index / across());
    const inRow = Math.min(across(), count - row * across());
    return { x: x + ((index % across()) - (inRow - 1) / 2) * size, y: top + (row + 0.5) * size, size };
  });
}

// Out to the street, by the nearest lane if it is another street, and in again.
function onTheWay(from, to, lanes, share) {
  const detour = (lane) => Math.abs(lane - from.x) + Math.abs(lane - to.x);
  const lane = from.street === to.street ? to.x : lanes.toSorted((one, other) => detour(one) - detour(other))[0];
  const corners = [[from.x, from.street - YARD.middle], [from.x, from.street], [lane, from.street], [lane, to.street], [to.x, to.street], [to.x, to.street - YARD.middle]];
  const legs = corners.slice(1).map(([x, y], index) => ({ start: corners[index], x: x - corners[index][0], y: y - corners[index][1] }));
  let left = share * legs.reduce((sum, { x, y }) => sum + Math.hypot(x, y), 0);
  for (const { start, x, y } of legs) {
    const length = Math.hypot(x, y);
    if (left < length) return { x: start[0] + (x * left) / length, y: start[1] + (y * left) / length };
    left -= length;
  }
}

export function sceneAt({ residents, places, lanes, talks, hours }, minute) {
  const pairs = talks.filter((each) => each.minute <= minute && minute < each.minute + hours.step).map((each) => each.pair);
  const figures = residents.map(({ stays }, number) => {
    const index = stays.findLastIndex((each) => each.leaves < minute || each.arrives <= minute);
    const stay = stays[index];
    if (stay.arrives <= minute) return { stay };
    const { x, y } = onTheWay(places[stays[index - 1].place], places[stay.place], lanes, (minute - stay.leaves) / (stay.arrives - stay.leaves));
    const aside = ((number % 5) - 2) * 3; // Those who walk together would hide each other.
    return { stay, isWalking: true, x: x + aside * 2, y: y + aside, size: FULL_SIZE * 0.85 };
  });
  const talkersFirst = [...new Set([...pairs.flat(), ...figures.keys()])].map((number) => figures[number]);
  const present = Map.groupBy(talkersFirst.filter((each) => !each.isWalking), (each) => each.stay.place);
  for (const [place, crowd] of present) seats(places[place], crowd.length).forEach((seat, index) => Object.assign(crowd[index], seat));
  return { figures, pairs, present, isBusy: pairs.length > 0 || figures.some((each) => each.isWalking) };
}
