// A chart's legend as HTML: it wraps on a phone, and Plotly's own would lay each chart out twice.

import { element } from "./dom.js";

const MOST_KEYS = 12;

function entries({ data, layout }) {
  if (layout.showlegend === false) return [];
  return data
    .filter((trace) => trace.name && trace.showlegend !== false)
    .map(({ name, type, mode, line, marker }) =>
      mode?.includes("lines")
        ? [name, line.dash ? `line ${line.dash}` : "line", line.color]
        : [name, type === "bar" ? "square" : (marker?.symbol ?? "circle"), marker?.color],
    );
}

// Names are escaped for Plotly's markup.
const unescaped = (name) => name.replaceAll("&lt;", "<").replaceAll("&gt;", ">").replaceAll("&amp;", "&");

export class Legend {
  constructor(parent) {
    this.root = element("ul", "legend-keys", parent);
  }

  update(figure) {
    const keys = entries(figure);
    if (this.shown === JSON.stringify(keys)) return;
    this.shown = JSON.stringify(keys);
    this.root.replaceChildren();
    for (const [name, shape, colour] of keys.slice(0, MOST_KEYS)) {
      const item = element("li", "", this.root);
      element("i", "", item, { "data-shape": shape }).style.color = colour ?? "";
      item.append(unescaped(name));
    }
    const unlisted = keys.length - MOST_KEYS;
    if (unlisted > 0) element("li", "", this.root).append(`and ${unlisted} more`);
  }
}
