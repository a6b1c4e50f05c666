// Requests to Python. One is in flight at a time; what happens meanwhile is merged into the next.

const RESEND_AFTER_MS = 5000;

export class Link {
  constructor(onBusy) {
    this.onBusy = onBusy;
    this.forward = null;
    this.next = null;
    this.inFlight = null;
    this.dragging = false;
  }

  ask({ changes = {}, clicks = [] } = {}) {
    this.next = {
      changes: { ...this.next?.changes, ...changes },
      clicks: [...(this.next?.clicks ?? []), ...clicks],
    };
    this.flush();
  }

  // While a slider is held, Python leaves the URL and the previous run alone.
  hold() {
    this.dragging = true;
  }

  release() {
    if (!this.dragging) return;
    this.dragging = false;
    this.ask();
  }

  answered(id) {
    if (!this.inFlight || this.inFlight.id !== id) return;
    clearTimeout(this.timer);
    this.inFlight = null;
    this.flush();
  }

  // An answer to an older request must not move a control back.
  awaits(name) {
    return [this.next, this.inFlight].some((request) => request && name in request.changes);
  }

  flush() {
    if (!this.inFlight && this.next) {
      this.inFlight = { ...this.next, id: Math.random().toString(36), dragging: this.dragging };
      this.next = null;
      this.send();
    }
    this.onBusy(this.inFlight !== null);
  }

  // A request is lost if the connection drops. Python knows a repeat by its id.
  send() {
    this.forward("request", this.inFlight);
    this.timer = setTimeout(() => this.send(), RESEND_AFTER_MS);
  }

  dispose() {
    clearTimeout(this.timer);
  }
}
