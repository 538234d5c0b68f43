// Requests to Guardian. A failed one throws an Error whose message gives the cause and the fix.

export const NOT_ANSWERING = "Guardian is not answering. Start it again, and try once more.";

export async function request(url, options) {
  // The key that opening.js kept. A browser that sends the API token has none.
  const key = localStorage.getItem(document.documentElement.dataset.session) ?? "none";
  try {
    return await fetch(url, { ...options, headers: { "X-Guardian-Page": key, ...options?.headers } });
  } catch (error) {
    throw error.name === "AbortError" ? error : new Error(NOT_ANSWERING);
  }
}

// Throws unless the user says yes.
export function agree(question) {
  if (!confirm(question)) throw Object.assign(new Error("Nothing was changed."), { isDeclined: true });
}

export async function call(method, path, body, { headers, signal } = {}) {
  const isJson = !(body instanceof Blob || body instanceof FormData);
  const response = await request(`/api/v1${path}`, {
    method,
    signal,
    headers: isJson ? { "Content-Type": "application/json", ...headers } : headers,
    body: isJson ? body && JSON.stringify(body) : body,
  });
  if (!response.ok) {
    const { detail, field } = await response.json().catch(() => ({ detail: NOT_ANSWERING }));
    throw Object.assign(new Error(detail), { field });
  }
  const yes = response.headers.get("X-Guardian-Yes");
  if (!yes) return response;
  agree((await response.json()).question);
  return call(method, path, body, { headers: { ...headers, "X-Guardian-Yes": yes }, signal });
}
