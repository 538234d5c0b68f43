// What speaking and listening share.

import { agree, call } from "./api.js";
import { tell } from "./parts.js";

// What to tell the user before a model is downloaded, or null if it is here.
export const noticeFor = async (faculty) => (await (await call("GET", `/speech-models/${faculty}`)).json()).notice;

export async function download(faculty, notice, place, signal) {
  agree(`${notice} Download it now?`);
  tell(place, "Downloading…");
  setTimeout(() => document.dispatchEvent(new Event("downloading")), 500);
  await call("PUT", `/speech-models/${faculty}`, undefined, { signal });
  tell(place, "");
}

export function report(place, error) {
  tell(place, error.name === "AbortError" ? "" : error.isDeclined ? "Nothing was downloaded." : error.message, !error.isDeclined);
}
