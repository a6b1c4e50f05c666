// Picks a place on a chart: by a click, by a tap, or by a cursor that the arrow keys move.
// On a 3D chart, which has no place to pick, the arrow keys turn it.

import { element, setText } from "./dom.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const KEY_STEP = 0.025; // Of an axis's length.
const KEY_TURN = Math.PI / 12;
const HINTS = { clickable: "Arrow keys move, Enter clicks", turnable: "Arrow keys turn it" };

const isWithin = (share) => share >= 0 && share <= 1;

export class Picker {
  place = [0.5, 0.5]; // Shares of the way across and down the axes.

  constructor(root, plot, onPick) {
    Object.assign(this, { root, plot, onPick });
    this.cursor = element("i", "key-cursor", root);
    this.hint = element("span", "key-hint", root);
    root.addEventListener("click", (event) => this.click(event));
    root.addEventListener("keydown", (event) => this.press(event));
    root.addEventListener("focus", () => this.moveCursor([0, 0]));
  }

  // `use` is a key of HINTS, or null for a chart that is only looked at.
  enable(use) {
    this.use = use;
    for (const each in HINTS) this.root.classList.toggle(each, each === use);
    setText(this.hint, HINTS[use] ?? "");
    this.root.role = use ? "application" : "img";
    this.root.ariaDescription = HINTS[use] ?? null;
    if (use) this.root.tabIndex = 0;
    else this.root.removeAttribute("tabindex");
  }

  click({ clientX, clientY }) {
    const { area } = this.plot;
    if (this.use !== "clickable" || !area) return;
    const { left, top } = this.root.getBoundingClientRect();
    const place = [(clientX - left - area.left) / area.width, (clientY - top - area.top) / area.height];
    if (place.every(isWithin)) this.onPick(this.plot.locate(...place));
  }

  press(event) {
    if (event.altKey || event.metaKey || event.ctrlKey) return;
    const arrow = ARROWS[event.key];
    if (arrow && this.use === "turnable") this.plot.turn(...arrow.map((way) => way * KEY_TURN));
    else if (!this.plot.area) return;
    else if (arrow) this.moveCursor(arrow);
    else if (["Enter", " "].includes(event.key)) this.onPick(this.plot.locate(...this.place));
    else return;
    event.preventDefault();
  }

  moveCursor(by) {
    const { area } = this.plot;
    if (!area) return;
    this.place = this.place.map((share, i) => Math.max(0, Math.min(share + KEY_STEP * by[i], 1)));
    this.cursor.style.left = `${area.left + this.place[0] * area.width}px`;
    this.cursor.style.top = `${area.top + this.place[1] * area.height}px`;
  }
}
