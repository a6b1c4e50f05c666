// A chart with its title, its sentence, its scores and its own controls.

import { Controls } from "./controls.js";
import { element, holdHeight, reconcile, setText } from "./dom.js";
import { Legend } from "./legend.js";
import { Plot } from "./plot.js";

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
      link.ask({ clicks: [{ chart: name, x: playback.frame, y: 0 }] });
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
    this.canvas.onclick = (event) => {
      const place = this.chart.clickable && this.plot.locate(event);
      if (place) link.ask({ clicks: [{ chart: name, ...place }] });
    };
  }

  update(chart) {
    this.chart = chart;
    setText(this.title, chart.title);
    this.controls.update(chart.controls);
    setText(this.button, chart.button);
    this.table.hidden = !chart.table.length;
    this.canvas.hidden = !this.table.hidden;
    if (this.table.hidden) this.legend.update(chart.figure);
    else fillTable(this.table, chart.table);
    this.canvas.style.setProperty("--least", `${chart.least_height}px`);
    this.canvas.classList.toggle("clickable", chart.clickable);
  }

  showWords(at, frame) {
    const note = at(this.chart.note, frame);
    setText(this.note, note);
    this.canvas.setAttribute("aria-label", `${this.chart.title}. ${note}`);
    const stats = Object.entries(at(this.chart.stats, frame));
    const rows = reconcile(this.stats, this.statList, stats, ([name]) => name, createStat);
    rows.forEach((row, index) => setText(row.value, stats[index][1]));
  }

  showFigure(at, frame, theme) {
    const { figure } = this.chart;
    if (this.table.hidden) this.plot.draw(() => at(figure, frame), theme);
  }

  dispose() {
    this.plot.dispose();
  }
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
