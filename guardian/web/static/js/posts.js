// j and k move between posts and the briefing's items, o opens one, w asks why, s saves it, e is done with it, u undoes
// that, m marks the place, and / searches.

import { call } from "./api.js";
import { attempt } from "./forms.js";
import { announce, element, refresh } from "./parts.js";

function move(step) {
  const posts = [...document.querySelectorAll("main :is(.brief, .post:not(.post .post))")].filter((post) => post.checkVisibility());
  const current = posts.findLastIndex((post) => post.contains(document.activeElement));
  const next = current < 0 ? posts.find((post) => post.getBoundingClientRect().top >= 0) : posts[current + step];
  const target = next ?? (step > 0 ? document.querySelector("#end :is(a, button)") : null);
  target?.focus({ preventScroll: true, focusVisible: true });
  target?.scrollIntoView({ block: "start" });
}

// A post can hold others that shared the same link, and their controls are not its own.
function inPost(selector) {
  const post = document.activeElement.closest(".post, .brief");
  return [...(post?.querySelectorAll(selector) ?? [])].find((each) => each.closest(".post, .brief") === post);
}

const KEYS = {
  j: () => move(1),
  k: () => move(-1),
  o: () => (inPost("details:is(.folded, .cover):not([open]) > summary") ?? inPost(".folded > summary, .cover > summary, .opens > summary"))?.click(),
  w: () => {
    inPost(".folded")?.toggleAttribute("open", true);
    inPost(".why > summary")?.click();
  },
  s: () => inPost(".save")?.click(),
  e: () => {
    const item = document.activeElement.closest(".brief");
    item?.querySelector(".done")?.click();
  },
  u: () => document.querySelector("#undo .undo")?.click(),
  m: () => {
    inPost(".mark")?.focus();
    inPost(".mark")?.click();
  },
  "/": () => document.querySelector("[type=search]")?.focus(),
};

document.addEventListener("keydown", (event) => {
  const isTyping = event.target.matches("input, textarea, select");
  if (isTyping || event.ctrlKey || event.metaKey || event.altKey || !Object.hasOwn(KEYS, event.key)) return;
  event.preventDefault();
  KEYS[event.key]();
});

// A covered picture is not in the page, so nothing loads it before this.
document.addEventListener("click", (event) => {
  const veil = event.target.closest(".veil");
  if (!veil) return;
  event.preventDefault();
  veil.classList.remove("veil");
  veil.replaceChildren(element("img", { src: veil.dataset.picture, alt: veil.dataset.alt }));
});

const allPosts = () => [...document.querySelectorAll(".post")];

// The order may have changed since this page was drawn, so the page says what stood above the post.
async function markPlace(form) {
  const [ids, { id }] = [allPosts().filter((each) => !each.closest(".brief")).map((each) => each.dataset.id), form.closest(".post").dataset];
  const cursor = document.getElementById("cursor")?.value;
  await call("PUT", "/feed/place", { post_id: id, cursor, above: ids.slice(0, ids.indexOf(id)) });
  for (const mark of document.querySelectorAll(".mark")) mark.ariaPressed = form.contains(mark);
  document.querySelector(".stopped")?.remove();
  announce("Your place is marked.");
}

let taught;

document.addEventListener("submit", ({ target: form }) => {
  if (form.matches(".place")) attempt(form, "", () => markPlace(form));
  if (form.matches(".post :is(.why, .corrected) form")) taught = form.closest(".post").id;
});

// After a correction or its undoing, posts whose verdict changes are drawn again where they stand. In the end so is
// the corrected one, with what followed from it.
async function follow(id) {
  const asked = new URLSearchParams(allPosts().map((each) => ["post", each.dataset.id]));
  const { actions, pending } = await (await call("GET", `/feed/actions?${asked}`)).json();
  const hasChanged = ({ dataset, classList }) => dataset.id in actions && !classList.contains(actions[dataset.id]);
  for (const post of allPosts()) if (hasChanged(post) || (!pending && post.id === id)) await refresh(post);
  if (pending) setTimeout(follow, 1000, id);
}

document.addEventListener("redrawn", () => {
  if (taught) follow(taught);
  taught = null;
});
