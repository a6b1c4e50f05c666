// A chart with its title, its sentence, its scores and its own controls.

import { Controls } from "./controls.js";
import { element, holdHeight, reconcile, setText } from "./dom.js";
import { Legend } from "./legend.js";
import { Picker } from "./picker.js";
import { Plot } from "./plot.js";

const LEAST_PLOT_HEIGHT = 148; // With the margins, which leaves 100 px between the axes.
const TITLE_MARGIN = 34;
const CHARACTER_WIDTH = 6.2;

export class Panel {
  constructor(name, link, playback) {
    this.root = element("section", "panel", null, { "data-chart": name });
    this.root.style.setProperty("--area", name);
    const head = element("div", "panel-head", this.root);
    this.title = element("div", "panel-title", head, { role: "heading", "aria-level": 2 });
    this.controls = new Controls(element("div", "panel-controls", head), link);
    this.button = element("button", "panel-button", head, { type: "button" });
    this.button.onclick = () => {
      playback.pause();
      link.click({ chart: name, x: playback.frame, y: 0 });
    };
    const caption = holdHeight(element("div", "panel-caption", this.root));
    this.note = element("p", "panel-note", caption);
    this.legend = new Legend(caption);
    const body = element("div", "panel-body", this.root);
    this.canvas = element("div", "panel-plot", body, { role: "img" });
    this.table = element("table", "panel-table", body);
    this.statList = element("dl", "panel-stats", body);
    this.stats = new Map();
    this.plot = new Plot(this.canvas);
    this.picker = new Picker(this.canvas, this.plot, (place) => link.click({ chart: name, ...place }));
  }

  // `ghost` gives the trace that the run before left behind, if there is one.
  update(chart, ghost) {
    Object.assign(this, { chart, ghost });
    setText(this.title, chart.title);
    setText(this.button, chart.button);
    this.table.hidden = !chart.table.length;
    this.canvas.hidden = !this.table.hidden;
    if (this.table.hidden) this.legend.update(this.withGhost(chart.figure));
    else fillTable(this.table, chart.table);
    this.canvas.style.setProperty("--least", `${leastHeight(chart)}px`);
    const turnable = chart.figure.layout?.scene ? "turnable" : null;
    this.picker.enable(chart.clickable ? "clickable" : turnable);
  }

  withGhost(figure) {
    return this.ghost ? { ...figure, data: [...figure.data, this.ghost()] } : figure;
  }

  showWords(chart, at) {
    const note = at(chart.note);
    setText(this.note, note);
    this.canvas.setAttribute("aria-label", `${chart.title}. ${note}`);
    const stats = Object.entries(at(chart.stats));
    const rows = reconcile(this.stats, this.statList, stats, ([name]) => name, createStat);
    rows.forEach((row, index) => setText(row.value, stats[index][1]));
  }

  showFigure({ figure }, at, theme) {
    if (this.table.hidden) this.plot.draw(() => this.withGhost(at(figure)), theme);
  }

  dispose() {
    this.plot.dispose();
  }
}

// A plot with a titled y axis needs room for a curve's shape, and for the title, which runs up it.
function leastHeight({ least_height, figure }) {
  const title = figure.layout?.yaxis?.title?.text;
  if (!title?.length) return least_height;
  return Math.max(least_height, LEAST_PLOT_HEIGHT, TITLE_MARGIN + CHARACTER_WIDTH * title.length);
}

function createStat([name]) {
  const root = element("div", "", null, { "data-stat": name });
  setText(element("dt", "", root), name);
  return { root, value: element("dd", "", root) };
}

function fillTable(table, rows) {
  table.replaceChildren();
  rows.forEach((cells, down) => {
    const row = element("tr", "", table);
    cells.forEach((text, across) => {
      setText(element(text && (down === 0 || across === 0) ? "th" : "td", "", row), text);
    });
  });
}
