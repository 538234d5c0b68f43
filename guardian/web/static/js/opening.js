// A browser sends a cookie to every port of a host, so a cookie alone opens no page. The key is kept for this port alone.
// Going to an address cannot send it, so this fetches the page with it. That is done before parsing goes on, so the
// browser restores the scroll, follows a #link and runs scripts as it does for any page.
{
  const { session } = document.documentElement.dataset;
  const { key } = document.currentScript.dataset;
  const page = new XMLHttpRequest();
  try {
    if (key) localStorage.setItem(session, key);
    page.open("GET", location.href, false);
    page.setRequestHeader("X-Guardian-Page", localStorage.getItem(session) ?? "none");
    page.send();
    history.replaceState(history.state, "", page.responseURL + location.hash);
    // Which hosts its pictures may come from is the page's to say.
    const [content] = page.getResponseHeader("Content-Security-Policy")?.match(/img-src.*/) ?? ["img-src 'self'"];
    document.head.append(Object.assign(document.createElement("meta"), { httpEquiv: "Content-Security-Policy", content }));
    document.write(page.getResponseHeader("Content-Type").startsWith("text/html") ? "" : "<plaintext>", page.responseText);
  } catch {
    document.write("<title>Guardian</title><p>This page could not be opened. Check that Guardian is running, and that your browser lets it keep site data.");
  }
}
