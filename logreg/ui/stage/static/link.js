// Requests to Python. One is in flight at a time; what happens meanwhile is merged into the next.

const RESEND_AFTER_MS = 5000;

export class Link {
  constructor(onBusy) {
    this.onBusy = onBusy;
    this.forward = null;
    this.next = null;
    this.inFlight = null;
    this.dragging = this.releasing = false;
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
    clearTimeout(this.releaseTimer);
    this.dragging = true;
    this.releasing = false;
  }

  release(delay = 0) {
    if (!this.dragging) return;
    clearTimeout(this.releaseTimer);
    this.releasing = true;
    this.releaseTimer = setTimeout(() => {
      this.dragging = this.releasing = false;
      this.ask();
    }, delay);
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
    this.onBusy(this.inFlight !== null || this.releasing);
  }

  // A request is lost if the connection drops. Python knows a repeat by its id.
  send() {
    this.forward("request", this.inFlight);
    this.timer = setTimeout(() => this.send(), RESEND_AFTER_MS);
  }

  dispose() {
    clearTimeout(this.releaseTimer);
    clearTimeout(this.timer);
  }
}
