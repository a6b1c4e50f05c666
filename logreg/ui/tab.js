// The tab's own copy of the work, in sessionStorage.

const RECORD = "logreg-record";
const LEFT = "logreg-left";
const RELOAD_MS = 500;
const AWAY_MS = 60 * 60_000;

const historySize = () => `${history.length} ${window.navigation?.entries().length}`;

// Browsers keep a closed tab's sessionStorage, and give it to whoever reopens the tab. No event
// tells closing from leaving, but a reopened page counts as reached by Back, with its history as
// it was. Really going elsewhere and back adds an entry.
function wasClosed(left) {
  const byBack = performance.getEntriesByType("navigation")[0]?.type === "back_forward";
  // Without a farewell, a computer's browser was quit. A phone's unloads open tabs like that too.
  if (!left) return byBack && document.wasDiscarded === false && matchMedia("(hover)").matches;
  const away = performance.timeOrigin - left.at;
  return away > (byBack && left.history === historySize() ? RELOAD_MS : AWAY_MS);
}

function install() {
  // Where storage is blocked or full, the record lasts as long as the page.
  const attempt = (action) => {
    try {
      return action(sessionStorage);
    } catch {
      return null;
    }
  };
  const left = attempt((storage) => JSON.parse(storage.getItem(LEFT)));
  if (wasClosed(left)) attempt((storage) => storage.removeItem(RECORD));
  attempt((storage) => storage.removeItem(LEFT));

  let size;
  addEventListener("beforeunload", () => (size = historySize()));
  addEventListener("pagehide", () => {
    const left = { at: Date.now(), history: size ?? historySize() };
    attempt((storage) => storage.setItem(LEFT, JSON.stringify(left)));
  });
  addEventListener("pageshow", () => attempt((storage) => storage.removeItem(LEFT)));

  return {
    record: attempt((storage) => storage.getItem(RECORD)) ?? "",
    writer: null,
    serial: 0,
    // An element that is drawn again must not put an older record back.
    write(writer, serial, record) {
      if (writer !== this.writer || serial <= this.serial) return;
      Object.assign(this, { serial, record });
      attempt((storage) => storage.setItem(RECORD, record));
    },
  };
}

export default function ({ data: writer, setStateValue }) {
  const tab = (window.logregTab ??= install());
  if (tab.writer === writer) return;
  Object.assign(tab, { writer, serial: 0 });
  setStateValue("record", tab.record);
}
