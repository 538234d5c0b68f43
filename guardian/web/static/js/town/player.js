// The Play button. Time passes slowly while residents walk or talk, and quickly while nothing happens.

const MINUTES_A_SECOND = { busy: 8, idle: 60 };
const STILL_FOR = 2500; // With reduced motion, the town shows one half hour after another.
const LONGEST_FRAME = 100; // A tab that was hidden goes on where it was.
const button = document.getElementById("play");
const prefersStill = matchMedia("(prefers-reduced-motion: reduce)");
let frame;

export const isPlaying = () => frame !== undefined;

function setFrame(next) {
  const wasPlaying = isPlaying();
  frame = next;
  if (wasPlaying === isPlaying()) return;
  button.classList.toggle("playing", isPlaying());
  button.lastElementChild.textContent = isPlaying() ? "Pause" : "Play";
}

export function pause() {
  cancelAnimationFrame(frame);
  setFrame(undefined);
}

export function play({ advance, skip, isBusy, isAtEnd }) {
  let before = performance.now();
  function tick(now) {
    if (!prefersStill.matches) {
      advance((Math.min(Math.max(now - before, 0), LONGEST_FRAME) / 1000) * MINUTES_A_SECOND[isBusy() ? "busy" : "idle"]);
      before = now;
    } else if (now - before >= STILL_FOR) {
      skip(1);
      before = now;
    }
    setFrame(isAtEnd() ? undefined : requestAnimationFrame(tick));
  }
  setFrame(requestAnimationFrame(tick));
}
