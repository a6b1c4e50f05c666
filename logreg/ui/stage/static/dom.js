// Text only ever reaches the page as textContent, so users' text cannot become markup.

export function element(tag, className, parent, attributes = {}) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  parent?.append(node);
  return node;
}

export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

const DWELL_MS = 80; // Longer than a pointer or the Tab key takes to pass by.

// Call back when the visitor seems about to use the node.
export function onIntent(node, callback) {
  let timer;
  for (const [start, end] of [["pointerenter", "pointerleave"], ["focusin", "focusout"]]) {
    node.addEventListener(start, () => {
      clearTimeout(timer);
      timer = setTimeout(callback, DWELL_MS);
    });
    node.addEventListener(end, () => clearTimeout(timer));
  }
}

// Words that wrap may make a box taller, but it then stays so, and the charts below hold still.
export function holdHeight(node) {
  let width;
  new ResizeObserver(([{ contentRect }]) => {
    const least = contentRect.width === (width ?? contentRect.width) ? contentRect.height : 0;
    width = contentRect.width;
    requestAnimationFrame(() => (node.style.minHeight = `${least}px`));
  }).observe(node);
  return node;
}

// Keep one widget for each item, in order. Survivors stay put, and so keep their focus and drag.
export function reconcile(widgets, parent, items, keyOf, create) {
  const keys = items.map(keyOf);
  for (const [key, widget] of widgets) {
    if (keys.includes(key)) continue;
    widget.dispose?.();
    widget.root.remove();
    widgets.delete(key);
  }
  return items.map((item, index) => {
    if (!widgets.has(keys[index])) widgets.set(keys[index], create(item));
    const widget = widgets.get(keys[index]);
    const occupant = parent.children[index] ?? null;
    if (occupant !== widget.root) parent.insertBefore(widget.root, occupant);
    return widget;
  });
}
