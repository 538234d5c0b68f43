// Says what was just done, and offers to take it back. The offer stays until it is closed or another takes its place.

import { call } from "./api.js";
import { announce, element, refresh } from "./parts.js";

const box = document.getElementById("undo");

function close() {
  if (box.contains(document.activeElement)) document.querySelector("main").focus({ preventScroll: true });
  box.replaceChildren();
}

export function offerUndo(textContent, api) {
  async function undo() {
    close();
    try {
      await call(...api.split(" "));
      await refresh(document.querySelector("main"));
      announce("Undone.");
    } catch (error) {
      announce(error.message);
    }
  }
  box.replaceChildren(
    element("span", { textContent, dir: "auto" }),
    element("button", { textContent: "Undo", className: "undo", onclick: undo }),
    element("button", { textContent: "×", ariaLabel: "Close", onclick: close }),
  );
}
