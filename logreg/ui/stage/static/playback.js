// Steps through a run's frames. The stage fetches them once, and says whether they are here.

import { paintTrack } from "./controls.js";
import { element, onIntent, setText } from "./dom.js";

const RUN_MS = 2200;
const SLOWEST_FRAME_MS = 450;
const CALM_STOPS = 6;
const ICONS = {
  Rewind: "M5 5h2.5v14H5zM19 5v14L8.5 12z",
  Play: "M7 4.5v15L19.5 12z",
  Pause: "M6.5 5h4v14h-4zM13.5 5h4v14h-4z",
  Step: "M16.5 5H19v14h-2.5zM5 5v14l10.5-7z",
};

function label(button, name) {
  button.setAttribute("aria-label", name);
  button.title = name;
  button.innerHTML = `<svg viewBox="0 0 24 24" aria-hidden="true"><path d="${ICONS[name]}"/></svg>`;
}

export class Playback {
  constructor(root, { onFrame, hasFrames, fetchFrames }) {
    Object.assign(this, { root, onFrame, hasFrames, labels: [], frame: 0, request: null });
    onIntent(root, fetchFrames);
    const button = (name, className, action) => {
      const node = element("button", className, root, { type: "button" });
      label(node, name);
      node.onclick = action;
      return node;
    };
    button("Rewind", "", () => this.seek(0));
    this.toggle = button("Play", "main", () => (this.request ? this.pause() : this.play()));
    button("Step", "", () => this.seek(this.frame < this.last ? this.frame + 1 : 0));
    const track = element("div", "control", root);
    this.readout = element("span", "control-value", element("div", "control-head", track));
    this.scrubber = element("input", "", track, { type: "range", "aria-label": "Playback" });
    this.scrubber.oninput = () => this.seek(Number(this.scrubber.value));
  }

  get last() {
    return Math.max(this.labels.length - 1, 0);
  }

  get atEnd() {
    return this.frame === this.last;
  }

  // A new run opens at its end. The same run, seen another way, stays where it was.
  load(labels, run) {
    const same = run === this.run && labels.length === this.labels.length;
    Object.assign(this, { labels, run });
    this.root.hidden = labels.length < 2;
    this.scrubber.max = this.last;
    if (!same) this.pause();
    this.moveTo(same ? this.frame : this.last);
  }

  moveTo(frame) {
    this.frame = this.scrubber.value = frame;
    paintTrack(this.scrubber);
    setText(this.readout, this.labels[frame] ?? "");
    this.scrubber.setAttribute("aria-valuetext", this.labels[frame] ?? "");
  }

  show(frame) {
    this.moveTo(frame);
    this.onFrame();
  }

  seek(frame) {
    this.pause();
    this.show(frame);
  }

  play() {
    if (this.atEnd) this.show(0);
    // With reduced motion, a few stills take the place of the film.
    const calm = matchMedia("(prefers-reduced-motion: reduce)").matches;
    const stride = calm ? Math.ceil(this.last / CALM_STOPS) : 1;
    const interval = calm ? 2 * SLOWEST_FRAME_MS : Math.min(RUN_MS / this.last, SLOWEST_FRAME_MS);
    let due = performance.now() + interval;
    const tick = (now) => {
      this.request = requestAnimationFrame(tick);
      if (now < due || !this.hasFrames()) return;
      due = Math.max(due + interval, now);
      this.show(Math.min(this.frame + stride, this.last));
      if (this.atEnd) this.pause();
    };
    this.request = requestAnimationFrame(tick);
    label(this.toggle, "Pause");
  }

  pause() {
    if (!this.request) return;
    cancelAnimationFrame(this.request);
    this.request = null;
    label(this.toggle, "Play");
  }
}
