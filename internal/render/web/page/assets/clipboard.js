import { button, el } from "./dom.js";

// How long "Copied" stays, in milliseconds.
const copiedNoticeTime = 2500;

/**
 * Copies a text, and says in an element how that went.
 * @param {string} text
 * @param {HTMLElement} notice
 */
async function copyWithNotice(text, notice) {
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    // Pages served over plain HTTP have no clipboard API, and frames may be refused it.
    const focused = document.activeElement;
    const field = el("textarea", { readonly: true, rows: 2, "aria-label": "Text to copy" }, text);
    notice.replaceChildren("Copy it from here:", field);
    field.focus();
    field.select();
    if (!document.execCommand("copy")) return;
    if (focused instanceof HTMLElement) focused.focus({ preventScroll: true });
  }
  const done = el("span", {}, "Copied");
  notice.replaceChildren(done);
  setTimeout(() => done.remove(), copiedNoticeTime);
}

function copyNotice() {
  return el("span", { class: "copy-notice", "aria-live": "polite" });
}

/**
 * A link that is copied by a click, and not followed.
 * @param {() => string} address is asked each time, since the view may have changed
 * @param {() => void} [copying] is called first
 */
export function linkToCopy(address, copying) {
  const link = el("a", { href: "#", title: "Copy a link to this view" }, "Link");
  const notice = copyNotice();
  // The browser's own "Copy link" and "Open in new tab" read the attribute.
  const prepare = () => {
    copying?.();
    link.setAttribute("href", address());
  };
  link.addEventListener("contextmenu", prepare);
  link.addEventListener("auxclick", prepare);
  link.addEventListener("click", (event) => {
    prepare();
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    copyWithNotice(link.href, notice);
  });
  return el("span", { class: "permalink" }, link, notice);
}

/**
 * A command, with a button that copies it.
 * @param {string} command
 */
export function commandToCopy(command) {
  const notice = copyNotice();
  const copy = button({ "aria-label": `Copy ${command}` }, () => copyWithNotice(command, notice), "Copy");
  return el("div", { class: "to-copy" }, el("code", {}, command), copy, notice);
}
