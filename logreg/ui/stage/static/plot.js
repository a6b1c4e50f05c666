// One persistent Plotly chart, redrawn by the cheapest route that is right.

import { movableKeys, moveTrace } from "./move.js";

const CONFIG = { displayModeBar: false, doubleClick: false, showTips: false };
const CATCH_UP_MS = 350;
const STEEPEST = 1.4; // Radians. From straight above, a 3D chart would flip over.

function fingerprint(numbers) {
  const bits = new Int32Array(numbers.buffer, numbers.byteOffset, numbers.length);
  return bits.reduce((hash, word) => Math.imul(hash ^ word, 0x5bd1e995) ^ (hash >>> 15), 1);
}

// A text that is equal for equal values.
function digest(value) {
  return JSON.stringify(value, (_, part) =>
    part instanceof Float32Array ? [part.length, fingerprint(part)] : part,
  );
}

// A figure as what can be moved in each trace, and a digest of everything else.
function split({ data, layout }) {
  const keys = data.map((trace) => movableKeys(trace, layout));
  const only = (i, valueOf) => Object.fromEntries(keys[i].map((key) => [key, valueOf(key)]));
  return {
    movable: data.map((trace, i) => only(i, (key) => trace[key])),
    outline: digest([data.map((trace, i) => ({ ...trace, ...only(i, () => true) })), layout]),
  };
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
    const { movable, outline } = split(figure);
    this.drawn = { movable, outline: `${theme.name} ${digest(this.size)} ${outline}` };
    if (before?.outline !== this.drawn.outline) return this.redraw(figure);
    const moved = [...movable.keys()].filter((i) => digest(movable[i]) !== digest(before.movable[i]));
    if (!moved.length) return;
    const move = (i) => moveTrace(this.graph, i, figure.data[i], before.movable[i]);
    if (!moved.every(move)) return this.redraw(figure);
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
    if (this.isSolid && this.eye) layout.scene.camera = { ...layout.scene.camera, eye: { ...this.eye } };
    const { template } = this.theme;
    for (const trace of data) {
      // Plotly would pick black or white by the cell's colour, as if that were opaque.
      if (trace.texttemplate) trace.textfont = { ...trace.textfont, color: template.layout.font.color };
    }
    const margin = { t: 8, autoexpand: false, ...layout.margin };
    const whole = { ...layout, ...this.size, margin, template, showlegend: false };
    window.Plotly.react(this.graph, data, whole, CONFIG);
  }

  // Turn a 3D chart by these angles, as a drag to the right and downwards would.
  turn(across, down) {
    const eye = this.graph._fullLayout?.scene?.camera.eye;
    if (!eye) return;
    const far = Math.hypot(eye.x, eye.y, eye.z);
    const around = Math.atan2(eye.y, eye.x) - across;
    const up = Math.max(-STEEPEST, Math.min(Math.asin(eye.z / far) + down, STEEPEST));
    const level = far * Math.cos(up);
    this.eye = { x: level * Math.cos(around), y: level * Math.sin(around), z: far * Math.sin(up) };
    this.redraw(this.makeFigure());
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
