// Watches the connection to the server, and keeps the browser's history to one entry a step.

const WORDS = "Reconnecting… What you see may be out of date.";
const PROBE_AFTER_MS = 1000; // Of silence from the server, once something has been sent to it.
const WARN_AFTER_MS = 3000;
const GIVE_UP_AFTER_MS = 20_000;

let rerun;

export default function render({ data, setTriggerValue }) {
  if (!rerun) {
    watchConnection(data);
    mergePageMoves();
  }
  rerun = () => setTriggerValue("reconnected", true);
}

function watchConnection({ stateAttribute, heartbeat }) {
  const sign = Object.assign(document.createElement("div"), { className: "reconnecting", role: "status" });
  document.body.prepend(sign);
  const app = document.querySelector(`[${stateAttribute}]`);
  const troubles = new Set();
  const note = (trouble, isPresent) => {
    troubles[isPresent ? "add" : "delete"](trouble);
    const words = troubles.size ? WORDS : "";
    if (sign.textContent !== words) sign.textContent = words;
  };
  const probe = watchSilence(new Uint8Array(heartbeat), (isSilent) => note("silent", isSilent));
  const dialogs = new MutationObserver(dismissConnectionError);
  new MutationObserver(() => {
    const isClosed = app.getAttribute(stateAttribute) !== "CONNECTED";
    const isBack = troubles.has("closed") && !isClosed;
    note("closed", isClosed);
    if (isClosed) dialogs.observe(document.body, { childList: true, subtree: true });
    if (!isBack) return;
    dialogs.disconnect();
    // Streamlit may have opened a new session, which knows nothing of the page until it has run.
    rerun();
    document.dispatchEvent(new Event("reconnected"));
  }).observe(app, { attributeFilter: [stateAttribute] });
  // After a sleep or a change of network, a socket can be dead and not know it.
  for (const type of ["online", "offline"]) addEventListener(type, probe);
  document.addEventListener("visibilitychange", () => document.hidden || probe());
}

// Streamlit's own notice tells a visitor to restart the server in their terminal.
function dismissConnectionError() {
  for (const dialog of document.querySelectorAll("[role=dialog]")) {
    if (dialog.textContent.includes("Connection error")) dialog.querySelector("[aria-label=Close]")?.click();
  }
}

// A connection that fades sends no notice. So when the server does not answer, it is sent a
// heartbeat, which it answers even while the page is computing. Returns a way to send one.
function watchSilence(heartbeat, onSilence) {
  const { send } = WebSocket.prototype;
  let socket;
  let timers = [];
  let patience = GIVE_UP_AFTER_MS;
  const heard = () => {
    timers.splice(0).forEach(clearTimeout);
    onSilence(false);
  };
  const giveUp = () => {
    patience *= 2; // The link may only be too slow to bring a long message in time.
    socket.close();
    socket.dispatchEvent(new CloseEvent("close")); // The real event waits for the server's reply.
  };
  WebSocket.prototype.send = function (message) {
    send.call(this, message);
    if (socket !== this) {
      socket = this;
      for (const type of ["message", "close"]) {
        socket.addEventListener(type, ({ target }) => target === socket && heard());
      }
    }
    if (timers.length) return;
    timers = [
      setTimeout(() => send.call(socket, heartbeat), PROBE_AFTER_MS),
      setTimeout(() => onSilence(true), WARN_AFTER_MS),
      setTimeout(giveUp, patience),
    ];
  };
  return () => {
    if (!socket) rerun();
    else if (socket.readyState === WebSocket.OPEN) socket.send(heartbeat);
  };
}

// Streamlit enters a new page's bare address in the history, and then its address with the
// settings. The second replaces the first here, unless the visitor has done something between.
function mergePageMoves() {
  const { pushState } = History.prototype;
  let hasJustArrived = true;
  for (const type of ["pointerdown", "keydown", "input", "popstate"]) {
    addEventListener(type, () => (hasJustArrived = false), { capture: true });
  }
  history.pushState = (state, title, url) => {
    const isMove = new URL(url, location.href).pathname !== location.pathname;
    if (hasJustArrived && !isMove) history.replaceState(state, title, url);
    else pushState.call(history, state, title, url);
    hasJustArrived = isMove;
  };
}
