// The live stage. It draws what Python sends and forwards input; it knows nothing of the model.

import { Controls } from "./controls.js";
import { element, holdHeight, reconcile, setText } from "./dom.js";
import { Link } from "./link.js";
import { Message } from "./message.js";
import { Panel } from "./panel.js";
import { Playback } from "./playback.js";
import { Plot } from "./plot.js";
import { unpackAnswer } from "./wire.js";

const AFTER_RECONNECTING_MS = 500; // The page's own rerun goes first.
const stages = new WeakMap();

export async function render({ data, parentElement, setTriggerValue }) {
  if (!stages.has(parentElement)) stages.set(parentElement, new Stage(parentElement));
  const stage = stages.get(parentElement);
  stage.link.forward = setTriggerValue;
  await stage.receive(data);
  // Streamlit also calls this for a render that a later one overtook while it was loading.
  return () => queueMicrotask(() => parentElement.isConnected || stage.dispose());
}

class Stage {
  shown = {}; // What was last drawn, so that nothing is drawn twice.
  runs = {}; // The pictures of the last settled run, and of the one before it.
  queue = Promise.resolve();
  unpacking = 0;

  constructor(parent) {
    this.root = element("div", "stage", parent);
    this.link = new Link(() => this.refreshSoon());
    this.controls = new Controls(element("div", "stage-controls", this.root), this.link);
    const strip = holdHeight(element("div", "stage-strip", this.root));
    this.playback = new Playback(element("div", "playback", strip, { hidden: "" }), {
      onFrame: () => this.refresh(),
      hasFrames: () => this.link.framesFor(this.view.picture),
      fetchFrames: () => this.link.wantFrames(this.view.picture.run),
    });
    this.messageList = element("div", "messages", strip, { tabindex: -1 });
    this.messages = new Map();
    const floor = element("div", "stage-floor", this.root);
    this.grid = element("div", "stage-grid", floor);
    this.panels = new Map();
    setText(element("p", "stale-sign", floor), "Updating…");
    this.progress = element("div", "progress progress-card", floor, { hidden: "" });
    this.progressLabel = element("p", "", this.progress);
    this.progressBar = element("progress", "", this.progress, { "aria-label": "Progress" });
    this.progressPlot = new Plot(element("div", "panel-plot", this.progress));
    this.onReconnect = () => this.link.resendAfter(AFTER_RECONNECTING_MS);
    document.addEventListener("reconnected", this.onReconnect);
  }

  // Answers are taken in the order of their arrival, however long each takes to unpack.
  async receive(bytes) {
    this.unpacking++;
    this.root.dataset.busy = true;
    const unpack = () => unpackAnswer(bytes);
    const answer = await (this.queue = this.queue.then(unpack, unpack));
    this.unpacking--;
    this.theme = themeOf(answer.themes);
    this.root.classList.toggle("fills", answer.height === null);
    this.root.style.setProperty("--height", `${answer.height ?? 0}px`);
    this.link.receive(answer);
  }

  refreshSoon() {
    if (this.isDue) return;
    this.isDue = true;
    queueMicrotask(() => this.refresh());
  }

  // Show the view of the present settings or else, under a sign, the latest that there is.
  refresh() {
    this.isDue = false;
    const { link, playback } = this;
    if (!link.base) return;
    const { exact } = link;
    const focused = this.root.contains(document.activeElement) && document.activeElement;
    if (exact) link.newest = exact;
    this.controls.update((exact ?? link.base).controls);
    this.showProgress(exact && (playback.atEnd || !link.lacksFrames) ? null : link.progress);
    if (link.newest && link.newest !== this.view) this.showView((this.view = link.newest));
    const isDrawn = this.view && this.draw();
    if (!playback.atEnd) link.wantFrames(this.view.picture.run);
    else if (link.framesOf && !link.lacksFrames) link.wantFrames("");
    this.root.dataset.stale = Boolean(this.view) && !(exact && isDrawn);
    this.root.dataset.busy = link.busy || this.unpacking > 0;
    if (focused && (!focused.isConnected || focused.disabled)) this.rescueFocus();
  }

  // A button that has done its job goes away, and the keyboard would start again from the top.
  rescueFocus() {
    const words = this.messages.size ? this.messageList : this.root.querySelector(":enabled");
    (this.messageList.querySelector("button") ?? words)?.focus({ preventScroll: true });
  }

  showView({ scene, picture }) {
    const announce = () => new Message(this.link);
    reconcile(this.messages, this.messageList, scene.messages, (_, i) => i, announce).forEach(
      (message, index) => message.update(scene.messages[index]),
    );
    this.grid.style.setProperty("--areas", picture.grid.map((row) => `"${row}"`).join(" "));
    this.grid.style.setProperty("--columns", picture.columns || "none");
    const create = ({ name }) => new Panel(name, this.link, this.playback);
    reconcile(this.panels, this.grid, picture.charts, ({ name }) => name, create);
    for (const [name, panel] of this.panels) panel.controls.update(scene.controls[name] ?? []);
    this.playback.load(picture.frames, picture.run);
  }

  // The picture of the run before this one. A slider that is still held has settled nothing.
  previousPicture({ data, picture }) {
    if (this.runs.data !== data) this.runs = { data };
    const settled = this.link.find();
    if (settled?.data === data && settled.picture.run !== this.runs.last?.run) {
      this.runs = { data, last: settled.picture, before: this.runs.last };
    }
    return picture.run === this.runs.last?.run ? this.runs.before : this.runs.last;
  }

  // Whether the frame that playback is at could be drawn.
  draw() {
    const { picture } = this.view;
    const { frame, atEnd } = this.playback;
    const source = atEnd ? picture : this.link.framesFor(picture);
    if (!source) return false;
    const previous = this.previousPicture(this.view);
    const now = { source: source.name, previous: previous?.name, theme: this.theme.name, frame };
    if (Object.entries(now).every(([key, value]) => this.shown[key] === value)) return true;
    const isNew = now.source !== this.shown.source || now.previous !== this.shown.previous;
    this.shown = now;
    const at = (value) => source.at(value, frame);
    const charts = source.charts.map((chart) => [this.panels.get(chart.name), chart]);
    for (const [panel, chart] of isNew ? charts : []) {
      const ghost = previous?.charts.find(({ name }) => name === chart.name)?.ghost;
      panel.update(chart, ghost && (() => previous.at(ghost, 0)));
    }
    // Words first: Plotly measures the page, and each change after that would lay it out again.
    for (const [panel, chart] of charts) panel.showWords(chart, at);
    for (const [panel, chart] of charts) panel.showFigure(chart, at, this.theme);
    this.root.dispatchEvent(new CustomEvent("stage-drawn", { bubbles: true }));
    return true;
  }

  showProgress(progress) {
    this.progress.hidden = !progress;
    this.root.classList.toggle("waiting", Boolean(progress));
    if (!progress || progress === this.shownProgress) return;
    this.shownProgress = progress;
    const cancellable = this.root.querySelector(".stage-controls :enabled");
    const hint = cancellable ? " Changing a control cancels it." : "";
    setText(this.progressLabel, `${progress.label}…${hint}`);
    if (progress.fraction) this.progressBar.value = progress.fraction;
    else this.progressBar.removeAttribute("value"); // It then sweeps.
    this.progressPlot.root.hidden = !progress.figure;
    if (progress.figure) this.progressPlot.draw(() => progress.at(progress.figure, 0), this.theme);
  }

  dispose() {
    document.removeEventListener("reconnected", this.onReconnect);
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
