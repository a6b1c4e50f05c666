// Native inputs, so that keyboards, touch and screen readers work as they do everywhere.

import { element, onIntent, reconcile, setText } from "./dom.js";

const KEY_PAUSE_MS = 200; // Presses closer together than this count as one drag.

export function paintTrack(input) {
  input.style.setProperty("--filled", `${(100 * input.value) / (Number(input.max) || 1)}%`);
}

function slider(root, _, link, { name }) {
  const head = element("div", "control-head", root);
  const label = element("span", "control-label", head);
  const readout = element("span", "control-value", head);
  const input = element("input", "", root, { type: "range", min: 0, step: 1 });
  let options = [];
  let index, isPressed, timer;
  const show = (text) => {
    setText(readout, text);
    input.setAttribute("aria-valuetext", text);
    paintTrack(input);
  };
  const release = (delay) => {
    isPressed = false;
    clearTimeout(timer);
    if (delay) timer = setTimeout(() => link.release(name), delay);
    else link.release(name);
  };
  input.oninput = () => {
    const direction = Math.sign(input.valueAsNumber - index);
    index = input.valueAsNumber;
    const [value, text] = options[index];
    show(text);
    link.hold(name, value, direction);
    if (!isPressed) release(KEY_PAUSE_MS); // As when a screen reader moves it.
  };
  input.onpointerdown = input.onkeydown = () => {
    isPressed = true;
    clearTimeout(timer);
  };
  input.onkeyup = () => release(KEY_PAUSE_MS);
  input.onpointerup = input.onpointercancel = () => release();
  input.onblur = () => release();
  onIntent(input, () => link.prepare(name));
  return (control) => {
    options = control.options;
    setText(label, control.label);
    input.setAttribute("aria-label", control.label);
    input.max = options.length - 1;
    input.value = index = control.index;
    show(control.text);
  };
}

function menu(root, send) {
  const label = element("span", "control-label", element("div", "control-head", root));
  const select = element("select", "", root);
  let listed = "";
  select.onchange = () => send(select.value);
  return (control) => {
    setText(label, control.label);
    select.setAttribute("aria-label", control.label);
    if (listed !== JSON.stringify(control.options)) {
      listed = JSON.stringify(control.options);
      select.replaceChildren(...control.options.map(([value, text]) => new Option(text, value)));
    }
    select.value = control.value;
  };
}

function number(root, send) {
  const label = element("span", "control-label", element("div", "control-head", root));
  const input = element("input", "", root, { type: "number", inputmode: "decimal", required: "" });
  input.onchange = () => input.reportValidity() && send(input.value);
  return (control) => {
    setText(label, control.label);
    input.setAttribute("aria-label", control.label);
    Object.assign(input, control.limits, { value: control.value });
  };
}

function checkbox(parent, text) {
  const label = element("label", "control-check", parent);
  const input = element("input", "", label, { type: "checkbox" });
  label.append(text);
  return input;
}

function toggle(root, send, _, { label }) {
  const input = checkbox(root, label);
  input.onchange = () => send(String(input.checked));
  return (control) => (input.checked = control.value === "true");
}

function checks(root, send, _, { label, options }) {
  setText(element("span", "control-label", element("div", "control-head", root)), label);
  const group = element("div", "check-row", root, { role: "group", "aria-label": label });
  const inputs = options.map(([value, text]) => Object.assign(checkbox(group, text), { value }));
  group.onchange = () => send(inputs.flatMap((box) => (box.checked ? [box.value] : [])).join());
  return (control) => {
    for (const box of inputs) box.checked = control.value.split(",").includes(box.value);
  };
}

const WIDGETS = { slider, number, menu, toggle, checks };

export class Controls {
  constructor(root, link) {
    Object.assign(this, { root, link, widgets: new Map() });
  }

  create(control) {
    const root = element("div", `control control-${control.widget}`);
    const send = (value) => this.link.change({ [control.name]: value });
    return { root, update: WIDGETS[control.widget](root, send, this.link, control) };
  }

  update(controls) {
    const keyOf = ({ name, widget, options }) => name + widget + (widget === "checks" ? options : "");
    const widgets = reconcile(this.widgets, this.root, controls, keyOf, (c) => this.create(c));
    controls.forEach((control, index) => {
      const widget = widgets[index];
      const state = JSON.stringify(control);
      if (this.link.awaits(control.name)) widget.state = null;
      if (this.link.awaits(control.name) || widget.state === state) return;
      widget.state = state;
      widget.update(control);
      widget.root.title = control.help;
      widget.root.classList.toggle("disabled", control.disabled);
      for (const input of widget.root.querySelectorAll("input, select")) {
        input.disabled = control.disabled;
      }
    });
  }
}
