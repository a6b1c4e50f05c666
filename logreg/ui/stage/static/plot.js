// One persistent Plotly chart, redrawn by the cheapest route that is right.

import { moveTrace } from "./move.js";

const CONFIG = { displayModeBar: false, doubleClick: false, showTips: false };
const MOVABLE = new Set(["scatter", "bar"]);
const CATCH_UP_MS = 350;

const isNumbers = (value) => value instanceof Float32Array;
const sameNumbers = (a, b) => a.length === b.length && a.every((v, i) => Object.is(v, b[i]));

function fingerprint(numbers) {
  const bits = new Int32Array(numbers.buffer, numbers.byteOffset, numbers.length);
  return bits.reduce((hash, word) => Math.imul(hash ^ word, 0x5bd1e995) ^ (hash >>> 15), 1);
}

// Everything about a figure but the coordinates that can be moved within fixed axes.
function outline({ data, layout }) {
  const fixedAxes = layout.xaxis?.range && layout.yaxis?.range;
  const traces = data.map((trace) =>
    fixedAxes && MOVABLE.has(trace.type)
      ? { ...trace, x: isNumbers(trace.x) || trace.x, y: isNumbers(trace.y) || trace.y }
      : trace,
  );
  return JSON.stringify([traces, layout], (_, value) =>
    isNumbers(value) ? [value.length, fingerprint(value)] : value,
  );
}

export class Plot {
  constructor(root) {
    this.root = root;
    this.observer = new ResizeObserver(([{ contentRect }]) => {
      this.size = { width: Math.floor(contentRect.width), height: Math.floor(contentRect.height) };
      if (this.makeFigure) this.draw(this.makeFigure, this.theme);
    });
    this.observer.observe(root);
    this.graph = root.appendChild(document.createElement("div"));
    root.addEventListener("pointerenter", () => this.catchUp());
    // Plotly would take a press for a drag, which cancels the click and the page's scrolling.
    // A 3D chart must still hear it, and so turns with a mouse or a sideways swipe.
    const keepFromPlotly = (event) => {
      if (!this.isSolid) event.stopPropagation();
      else if (event.type !== "mousedown") event.preventDefault = () => {};
    };
    for (const type of ["mousedown", "touchstart", "touchmove", "touchend"]) {
      root.addEventListener(type, keepFromPlotly, { capture: true, passive: true });
    }
  }

  // `makeFigure` returns a fresh copy each time, because Plotly writes into what it is given.
  draw(makeFigure, theme) {
    Object.assign(this, { makeFigure, theme });
    if (!this.size || this.size.width < 50 || this.size.height < 50) return;
    const figure = makeFigure();
    const before = this.drawn;
    this.drawn = {
      outline: `${theme.name} ${this.size.width} ${this.size.height} ${outline(figure)}`,
      coordinates: figure.data.map(({ x, y }) => ({ x, y })),
    };
    if (before?.outline !== this.drawn.outline) return this.redraw(figure);
    const differs = (trace, index) => (key) =>
      isNumbers(trace[key]) && !sameNumbers(trace[key], before.coordinates[index][key]);
    const moved = [...figure.data.entries()].filter(([i, t]) => ["x", "y"].some(differs(t, i)));
    if (!moved.length) return;
    if (!moved.every(([i, trace]) => moveTrace(this.graph, i, trace))) return this.redraw(figure);
    this.isBehind = true;
    clearTimeout(this.timer);
    if (this.root.matches(":hover")) this.timer = setTimeout(() => this.catchUp(), CATCH_UP_MS);
  }

  // Tell Plotly where the marks were moved to. It needs that only for its hover labels.
  catchUp() {
    if (this.isBehind) this.redraw(this.makeFigure());
  }

  redraw({ data, layout }) {
    clearTimeout(this.timer);
    this.isBehind = false;
    this.isSolid = Boolean(layout.scene);
    const { template } = this.theme;
    for (const trace of data) {
      // Plotly would pick black or white by the cell's colour, as if that were opaque.
      if (trace.texttemplate) trace.textfont = { ...trace.textfont, color: template.layout.font.color };
    }
    const margin = { t: 8, autoexpand: false, ...layout.margin };
    const whole = { ...layout, ...this.size, margin, template, showlegend: false };
    window.Plotly.react(this.graph, data, whole, CONFIG);
  }

  // The box of the axes within the root, in pixels, or null if the chart has none.
  get area() {
    const { xaxis, yaxis } = this.graph._fullLayout ?? {};
    if (!xaxis) return null;
    return { left: xaxis._offset, top: yaxis._offset, width: xaxis._length, height: yaxis._length };
  }

  // A place in the chart's own units, from its shares of the way across and down the axes.
  locate(across, down) {
    const { xaxis, yaxis } = this.graph._fullLayout;
    return { x: xaxis.p2d(across * xaxis._length), y: yaxis.p2d(down * yaxis._length) };
  }

  dispose() {
    clearTimeout(this.timer);
    this.observer.disconnect();
    window.Plotly.purge(this.graph);
  }
}
