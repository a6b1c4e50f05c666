// What the visitor has asked for, which of Python's views shows it, and what to request next.
//
// A step (a change or a click) is sent at once, and again with every request until it is answered.
// A held slider is only looked at: it becomes one step when it is let go.

import { controlsOf, Store } from "./store.js";

const RESEND_AFTER_MS = 3000;
const BYTES_A_MOVE = 36_000; // Look-ahead stops short of this.
const MOST_FOLLOW_UPS = 2; // Requests, after each move, for look-ahead that was not ready.
const AROUND = [1, -1, 2, -2]; // Stops to ask for, likeliest first.
const ONWARD = [1, 2, -1, 3];

export class Link {
  name = Math.random().toString(36).slice(2);
  count = 0;
  store = new Store();
  steps = [];
  held = null;
  inFlight = null;
  wantsAhead = false;
  followUps = 0;
  next = null; // The slider that is likely to move next, and which way.
  framesOf = "";
  forward = null;

  constructor(onChange) {
    this.onChange = onChange;
  }

  change(changes) {
    this.step({ changes });
  }

  click(click) {
    this.next = null; // A click may open a dialog, which a request for look-ahead would close.
    this.step({ click });
  }

  step(step) {
    if (this.held) this.steps.push({ number: ++this.count, changes: this.held });
    this.held = null;
    if (step) this.steps.push({ number: ++this.count, ...step });
    this.send();
    this.onChange();
  }

  hold(name, value, direction) {
    if (this.held && !(name in this.held)) this.step();
    this.held = { [name]: value };
    this.next = { name, direction };
    this.followUps = 0;
    this.onChange();
    // While the next two stops are here, the request that comes with letting go will do.
    this.wantsAhead = this.missingAhead(2).length > 0;
    this.update();
  }

  release(name) {
    if (this.held && name in this.held) this.step();
  }

  prepare(name) {
    if (this.held) return;
    if (this.next?.name !== name) this.next = { name, direction: 0 };
    this.wantsAhead = true;
    this.followUps = 0;
    this.update();
  }

  wantFrames(run) {
    if (run === this.framesOf) return;
    this.framesOf = run;
    this.update();
  }

  receive(answer) {
    const answered = answer.stage === this.name ? answer.answered : 0;
    this.steps = this.steps.filter(({ number }) => number > answered);
    this.store.add(answer, this.newest?.picture);
    this.base = answer.view;
    this.progress = answer.progress && { ...answer.progress, at: answer.at };
    const asked = answer.views.find(({ held }) => held) ?? answer.view;
    const isOvertaken = this.held && !asked.held && this.newest; // By a drag that began since.
    if (asked.picture && !isOvertaken) this.newest = asked;
    if (this.inFlight?.number <= answered) this.settle();
    this.onChange();
    this.wantsAhead ||= answer.coming && this.followUps++ < MOST_FOLLOW_UPS;
    this.update();
  }

  // The view of the settings with these changes, after the unanswered steps, if it is here.
  find(changes) {
    if (!this.base || this.steps.some(({ click }) => click)) return undefined;
    if (!this.steps.length && !changes) return this.base.picture ? this.base : undefined;
    const stepped = this.steps.map((step) => step.changes);
    return this.store.get(this.base, Object.assign({}, ...stepped, changes));
  }

  // The view that belongs to what the controls show.
  get exact() {
    return this.find(this.held);
  }

  get lacksFrames() {
    const picture = this.exact?.picture;
    return Boolean(this.framesOf) && picture?.run === this.framesOf && !this.framesFor(picture);
  }

  framesFor(picture) {
    return this.store.frames.get(picture.name);
  }

  // An answer to an older request must not move a control back.
  awaits(name) {
    return [this.held, ...this.steps.map(({ changes }) => changes)].some((c) => c && name in c);
  }

  get busy() {
    return Boolean(this.held || this.steps.length || this.inFlight);
  }

  // The changes to the nearest `most` stops that are worth asking for and are not here yet.
  missingAhead(most = Infinity) {
    const view = this.exact ?? this.newest;
    const slider = view && controlsOf(view).find(({ name }) => name === this.next?.name);
    if (slider?.widget !== "slider" || slider.disabled) return [];
    const { name, options } = slider;
    const value = Object.assign({}, ...this.steps.map((s) => s.changes), this.held)[name];
    const index = value ? options.findIndex(([each]) => each === value) : slider.index;
    const affordable = Math.floor(BYTES_A_MOVE / view.picture.size);
    const { direction } = this.next;
    return (direction ? ONWARD.map((offset) => offset * direction) : AROUND)
      .flatMap((offset) => (options[index + offset] ? [{ [name]: options[index + offset][0] }] : []))
      .slice(0, Math.min(most, Math.max(affordable, 1)))
      .filter((changes) => !this.find(changes));
  }

  // One request that the visitor waits for is in flight at a time, and it overtakes look-ahead.
  update() {
    if (!this.base) return;
    if (!this.exact || this.lacksFrames) {
      if (!this.inFlight?.waits) this.send();
    } else if (this.wantsAhead && !this.inFlight && this.missingAhead().length) this.send();
  }

  send() {
    clearTimeout(this.timer);
    const { exact, lacksFrames } = this;
    const waits = !exact || lacksFrames;
    const onTheWay = new Set(this.inFlight?.ahead.map((changes) => JSON.stringify(changes)));
    const ahead = this.missingAhead().filter((changes) => !onTheWay.has(JSON.stringify(changes)));
    this.wantsAhead = false;
    this.inFlight = {
      stage: this.name,
      number: ++this.count,
      steps: this.steps,
      held: this.held,
      ahead: lacksFrames ? [] : ahead.slice(0, waits ? 2 : undefined),
      has: (exact ?? this.newest)?.picture.name ?? "",
      waits,
      frames_of: lacksFrames || !exact ? this.framesOf : "",
    };
    this.forward("request", this.inFlight);
    this.resendAfter(RESEND_AFTER_MS);
    this.onChange();
  }

  // A request is lost if the connection drops, or if a run of the whole page cuts it short.
  resendAfter(delay) {
    clearTimeout(this.timer);
    if (this.inFlight) this.timer = setTimeout(() => this.send(), delay);
  }

  settle() {
    clearTimeout(this.timer);
    this.inFlight = null;
  }

  dispose() {
    this.settle();
    this.send = () => {};
  }
}
