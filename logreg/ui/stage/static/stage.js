// The live stage. It draws what Python sends and forwards input; it knows nothing of the model.

import { Controls } from "./controls.js";
import { element, holdHeight, reconcile, setText } from "./dom.js";
import { Link } from "./link.js";
import { Message } from "./message.js";
import { Panel } from "./panel.js";
import { Playback } from "./playback.js";
import { Plot } from "./plot.js";
import { unpack } from "./wire.js";

const stages = new WeakMap();
let assets;

function load(tag, attributes) {
  return new Promise((onload, onerror) => {
    Object.assign(element(tag, "", document.head, attributes), { onload, onerror });
  });
}

async function loadPlotly(url) {
  const { body } = await fetch(url);
  const script = await new Response(body.pipeThrough(new DecompressionStream("gzip"))).blob();
  const typed = new Blob([script], { type: "text/javascript;charset=utf-8" });
  await load("script", { src: URL.createObjectURL(typed) });
}

export async function render({ data, parentElement, setTriggerValue }, plotlyUrl) {
  assets ??= Promise.all([
    loadPlotly(plotlyUrl),
    load("link", { rel: "stylesheet", href: new URL("stage.css", import.meta.url) }),
  ]).catch(() => {
    assets = null;
    throw new Error("The charts could not be loaded. Reload the page.");
  });
  await assets;
  if (!stages.has(parentElement)) stages.set(parentElement, new Stage(parentElement));
  const stage = stages.get(parentElement);
  stage.link.forward = setTriggerValue;
  stage.update(unpack(data));
  // Streamlit also calls this for a render that a later one overtook while it was loading.
  return () => queueMicrotask(() => parentElement.isConnected || stage.dispose());
}

class Stage {
  constructor(parent) {
    this.root = element("div", "stage", parent);
    this.link = new Link((busy) => (this.root.dataset.busy = busy));
    this.controls = new Controls(element("div", "stage-controls", this.root), this.link);
    const strip = holdHeight(element("div", "stage-strip", this.root));
    const playback = element("div", "playback", strip, { hidden: "" });
    this.playback = new Playback(playback, (frame) => this.draw(frame));
    this.messageList = element("div", "messages", strip);
    this.messages = new Map();
    const floor = element("div", "stage-floor", this.root);
    this.grid = element("div", "stage-grid", floor);
    this.panels = new Map();
    this.progress = element("div", "progress", floor, { hidden: "" });
    this.progressLabel = element("p", "", this.progress);
    this.progressBar = element("progress", "", this.progress, { "aria-label": "Progress" });
    this.progressPlot = new Plot(element("div", "panel-plot", this.progress));
  }

  update(answer) {
    const { scene, progress } = answer;
    this.link.answered(answer.answered);
    if (progress && !this.link.inFlight) this.link.ask();
    this.link.flush();
    this.theme = themeOf(answer.themes);
    this.root.classList.toggle("fills", answer.height === null);
    this.root.style.setProperty("--height", `${answer.height ?? 0}px`);
    this.controls.update(answer.controls);
    this.showProgress(progress, answer.at);
    if (!scene) return;
    this.at = answer.at;
    const announce = () => new Message(this.link);
    reconcile(this.messages, this.messageList, scene.messages, (_, i) => i, announce).forEach(
      (message, index) => message.update(scene.messages[index]),
    );
    this.grid.style.setProperty("--areas", scene.grid.map((row) => `"${row}"`).join(" "));
    this.grid.style.setProperty("--columns", scene.columns || "none");
    const create = ({ name }) => new Panel(name, this.link, this.playback);
    const panels = reconcile(this.panels, this.grid, scene.charts, ({ name }) => name, create);
    panels.forEach((panel, index) => panel.update(scene.charts[index]));
    this.playback.load(scene.frames, scene.run);
  }

  // Words first: Plotly measures the page, and each change after that would lay it out again.
  draw(frame) {
    for (const panel of this.panels.values()) panel.showWords(this.at, frame);
    for (const panel of this.panels.values()) panel.showFigure(this.at, frame, this.theme);
    this.root.dispatchEvent(new CustomEvent("stage-drawn", { bubbles: true }));
  }

  showProgress(progress, at) {
    this.progress.hidden = !progress;
    this.root.classList.toggle("waiting", Boolean(progress));
    if (!progress) return;
    const cancellable = this.root.querySelector(".stage-controls :enabled");
    const hint = cancellable ? " Changing a control cancels it." : "";
    setText(this.progressLabel, `${progress.label}…${hint}`);
    this.progressBar.value = progress.fraction;
    this.progressPlot.root.hidden = !progress.figure;
    if (progress.figure) this.progressPlot.draw(() => at(progress.figure, 0), this.theme);
  }

  dispose() {
    this.playback.pause();
    for (const part of [this.link, this.progressPlot, ...this.panels.values()]) part.dispose();
  }
}

// Read from the app, since a dialog lies outside it and does not inherit its colour scheme.
function themeOf(themes) {
  const { colorScheme } = getComputedStyle(document.querySelector(".stApp"));
  const name = colorScheme === "dark" ? "dark" : "light";
  return { name, template: themes[name] };
}
