// What the reader has chosen is kept in the address, so that the address is a link to it.

export function readFragment() {
  return new URLSearchParams(location.hash.slice(1));
}

/**
 * The present fragment with some keys set.
 * @param {Record<string, string[]>} changes an empty value only holds the place for those after it
 */
export function changedFragment(changes) {
  const fragment = readFragment();
  for (const [key, values] of Object.entries(changes)) {
    fragment.delete(key);
    const kept = [...values];
    while (kept.length > 0 && !kept.at(-1)) kept.pop();
    for (const value of kept) fragment.append(key, value);
  }
  return `#${fragment}`;
}

/**
 * Sets some keys and keeps the others. It adds nothing to the browser's history.
 * @param {Record<string, string[]>} changes
 */
export function writeFragment(changes) {
  try {
    history.replaceState(null, "", changedFragment(changes));
  } catch {
    // Some sandboxed frames forbid it, and the page works without.
  }
}

/**
 * Sets some keys as a link would: the page follows, and Back undoes it.
 * @param {Record<string, string[]>} changes
 */
export function goTo(changes) {
  // The table's page would keep it from going to a row that is opened.
  setFragment(changedFragment({ page: [], ...changes }));
}

/**
 * The page follows even if the address is the same, where the browser would do nothing.
 * @param {string} fragment
 */
function setFragment(fragment) {
  const before = location.hash;
  location.hash = fragment;
  if (location.hash === before) dispatchEvent(new HashChangeEvent("hashchange"));
}

/**
 * Follows a link within the page. Once the page has changed, the event "arrive" lets its target scroll into sight.
 * @param {string} fragment
 */
export function followLink(fragment) {
  addEventListener("hashchange", () => dispatchEvent(new Event("arrive")), { once: true });
  setFragment(fragment);
}

/** Has every link within the page go through followLink. */
export function watchLinks() {
  addEventListener("click", (event) => {
    const link = event.target instanceof Element && event.target.closest("a[href^='#']");
    const elsewhere = event.ctrlKey || event.metaKey || event.shiftKey || event.altKey;
    if (!(link instanceof HTMLAnchorElement) || elsewhere || event.defaultPrevented) return;
    event.preventDefault();
    followLink(link.hash);
  });
}

/**
 * Calls back whenever the address changes, until the element has left the page.
 * @param {Element} element
 * @param {() => void} follow
 * @param {"hashchange" | "arrive"} [event]
 */
export function onFragment(element, follow, event = "hashchange") {
  const listen = () => (element.isConnected ? follow() : removeEventListener(event, listen));
  addEventListener(event, listen);
}

/** @param {Record<string, string>} keys */
export function linkTo(keys) {
  return `#${new URLSearchParams(keys)}`;
}
