// What Streamlit's own frame lacks.
/* global pagePaths -- Set by header.py, which runs this once a tab. */

// On a narrow screen the page menu covers the page, and Streamlit leaves it open after a choice.
document.addEventListener("click", ({ target }) => {
  if (!target.closest("[data-testid=stSidebarNavLink]")) return;
  document.querySelector("[data-testid=stSidebarCollapseButton] button")?.click();
});

// Streamlit stores the theme under the path that was loaded, so store it under every page's.
const store = Storage.prototype.setItem;
Storage.prototype.setItem = function (key, value) {
  store.call(this, key, value);
  const version = /^stActiveTheme-.*(-v\d+)$/.exec(key)?.[1];
  if (!version) return;
  for (const page of pagePaths) {
    const { pathname } = new URL(`./${page}`, document.baseURI);
    store.call(this, `stActiveTheme-${pathname}${version}`, value);
  }
};

// navigator.clipboard needs HTTPS, which a room's own network does not have.
document.addEventListener("click", ({ target }) => {
  if (!target.matches(".copy-button")) return;
  const code = target.closest(".stVerticalBlock").querySelector("code");
  const fill = (event) => {
    event.clipboardData.setData("text/plain", code.textContent);
    event.preventDefault();
  };
  getSelection().selectAllChildren(code);
  document.addEventListener("copy", fill);
  const copied = document.execCommand("copy");
  document.removeEventListener("copy", fill);
  if (!copied) return; // The text stays selected, to be copied by hand.
  getSelection().removeAllRanges();
  target.dataset.label ??= target.textContent;
  target.textContent = "Copied";
  setTimeout(() => (target.textContent = target.dataset.label), 2000);
});

// A press can remove its button, or disable it while a download is built. Either drops the focus,
// so Tab starts over and Escape misses an open dialog. For a while after a press, it is handed on.
const LESSON_STEP = ".st-key-lesson_question p, .st-key-lesson_answer p, .stage-controls :enabled";
const [EVERY_MS, TRIES] = [100, 300];
let watch;

// The node's ancestors within the page or a dialog, nearest first, each with its child's index.
function placesOf(node) {
  const parent = node.parentElement;
  if (!parent.closest(".stMainBlockContainer, .stDialog")) return [];
  return [[parent, [...parent.children].indexOf(node)], ...placesOf(parent)];
}

// What now stands in a removed button's place. It is a block, so a second Enter presses nothing.
function standIn(places) {
  const [parent, index] = places.find(([{ offsetHeight }]) => offsetHeight) ?? [];
  return parent && ([...parent.children].slice(index).find((node) => node.offsetHeight) ?? parent);
}

function successor(pressed, places, inLesson) {
  if (pressed.isConnected) return pressed.disabled ? pressed.closest("[role=dialog]") : pressed;
  if (inLesson) return document.querySelector(LESSON_STEP);
  return (!pressed.matches("a") && standIn(places)) || document.querySelector(".st-key-heading h1");
}

document.addEventListener("click", ({ target, isTrusted }) => {
  if (!isTrusted) return; // Such as the click that starts a download.
  clearInterval(watch);
  const pressed = target.closest(":is(.stButton, .stDownloadButton) button, .stPageLink a");
  if (!pressed) return;
  const inLesson = pressed.matches(".st-key-lesson_words button");
  const places = placesOf(pressed);
  let tries = TRIES;
  watch = setInterval(() => {
    if (!tries--) clearInterval(watch);
    const { activeElement: active, body } = document;
    if (active !== body && !active.disabled && !active.contains(pressed)) return;
    const next = successor(pressed, places, inLesson);
    if (next?.tabIndex < 0) next.tabIndex = -1;
    next?.focus({ preventScroll: !inLesson });
  }, EVERY_MS);
});

// In the moment before that, Escape must still close the dialog.
document.addEventListener("keydown", ({ key, target }) => {
  if (key !== "Escape" || target !== document.body) return;
  document.querySelector(".stDialog [aria-label=Close]")?.click();
});

// A popover's panel is at the end of the document, a whole page of tab stops from its button.
document.addEventListener("keydown", (event) => {
  const isOpen = event.target.matches("[data-testid=stPopoverButton][aria-expanded=true]");
  if (event.key !== "Tab" || event.shiftKey || !isOpen) return;
  const stops = document.querySelectorAll("[data-testid=stPopoverBody] :is(a, :enabled)");
  const first = [...stops].find((stop) => stop.tabIndex >= 0 && stop.offsetParent);
  if (!first) return;
  event.preventDefault();
  first.focus();
});
