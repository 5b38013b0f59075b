// What the reader has chosen is kept in the address, so that the address is a link to it.

export function readFragment() {
  return new URLSearchParams(location.hash.slice(1));
}

/** @param {Record<string, string[]>} changes */
function changedFragment(changes) {
  const fragment = readFragment();
  for (const [key, values] of Object.entries(changes)) {
    fragment.delete(key);
    for (const value of values.filter(Boolean)) fragment.append(key, value);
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
  const before = location.hash;
  location.hash = changedFragment(changes);
  if (location.hash === before) dispatchEvent(new HashChangeEvent("hashchange"));
}

/**
 * Calls back whenever the address changes, until the element has left the page.
 * @param {Element} element
 * @param {() => void} follow
 */
export function onFragment(element, follow) {
  const listen = () => (element.isConnected ? follow() : removeEventListener("hashchange", listen));
  addEventListener("hashchange", listen);
}

/** @param {Record<string, string>} keys */
export function linkTo(keys) {
  return `#${new URLSearchParams(keys)}`;
}
