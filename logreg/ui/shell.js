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
