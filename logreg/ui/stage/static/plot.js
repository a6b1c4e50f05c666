// One persistent Plotly chart, redrawn by the cheapest route that is right.

const CONFIG = { displayModeBar: false, doubleClick: false, showTips: false };
const AT_ONCE = {
  mode: "immediate",
  transition: { duration: 0 },
  frame: { duration: 0, redraw: false },
};
const MOVABLE = new Set(["scatter", "bar"]);

const isNumbers = (value) => value instanceof Float32Array;
const sameNumbers = (a, b) =>
  a === b || (a?.length === b?.length && a.every((value, i) => Object.is(value, b[i])));

// Everything about a figure but the coordinates that Plotly can move without a redraw.
function outline({ data, layout }) {
  const fixedAxes = layout.xaxis?.range && layout.yaxis?.range;
  const traces = data.map((trace) =>
    fixedAxes && MOVABLE.has(trace.type)
      ? { ...trace, x: isNumbers(trace.x) || trace.x, y: isNumbers(trace.y) || trace.y }
      : trace,
  );
  return JSON.stringify([traces, layout], (_, value) => (isNumbers(value) ? value.join() : value));
}

export class Plot {
  constructor(root) {
    this.root = root;
    this.observer = new ResizeObserver(([{ contentRect }]) => {
      this.size = { width: Math.floor(contentRect.width), height: Math.floor(contentRect.height) };
      if (this.latest) this.draw(...this.latest);
    });
    this.observer.observe(root);
    this.graph = root.appendChild(document.createElement("div"));
  }

  // `makeFigure` returns a fresh copy each time, because Plotly writes into what it is given.
  draw(makeFigure, theme) {
    this.latest = [makeFigure, theme];
    if (!this.size || this.size.width < 50 || this.size.height < 50) return;
    const figure = makeFigure();
    const drawn = this.drawn;
    this.drawn = {
      outline: `${theme.name} ${this.size.width} ${this.size.height} ${outline(figure)}`,
      coordinates: figure.data.map(({ x, y }) => ({ x, y })),
    };
    if (drawn?.outline !== this.drawn.outline) {
      for (const trace of figure.data) {
        // Plotly would pick black or white by the cell's colour, as if that were opaque.
        if (trace.texttemplate) trace.textfont.color = theme.template.layout.font.color;
      }
      const margin = { t: 8, autoexpand: false, ...figure.layout.margin };
      const { template } = theme;
      const layout = { ...figure.layout, ...this.size, margin, template, showlegend: false };
      window.Plotly.react(this.graph, figure.data, layout, CONFIG);
      return;
    }
    const data = [];
    const traces = [];
    this.drawn.coordinates.forEach((now, index) => {
      const moved = ["x", "y"].filter(
        (key) => isNumbers(now[key]) && !sameNumbers(now[key], drawn.coordinates[index][key]),
      );
      if (!moved.length) return;
      data.push(Object.fromEntries(moved.map((key) => [key, now[key]])));
      traces.push(index);
    });
    // Plotly rejects the promise of an animation that a later one replaces.
    if (traces.length) window.Plotly.animate(this.graph, { data, traces }, AT_ONCE).catch(() => {});
  }

  // Where a pointer event lies in the chart's own units, or null outside the axes.
  locate({ clientX, clientY }) {
    const { xaxis, yaxis } = this.graph._fullLayout ?? {};
    if (!xaxis) return null;
    const box = this.graph.getBoundingClientRect();
    const [left, top] = [clientX - box.left - xaxis._offset, clientY - box.top - yaxis._offset];
    if (left < 0 || left > xaxis._length || top < 0 || top > yaxis._length) return null;
    return { x: xaxis.p2d(left), y: yaxis.p2d(top) };
  }

  dispose() {
    this.observer.disconnect();
    window.Plotly.purge(this.graph);
  }
}
