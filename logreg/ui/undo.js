// Forwards presses of Undo and Redo, by button or by keyboard.

const NAMES = ["undo", "redo"];
let session;

function press(name) {
  session.presses += name[0];
  session.send("presses", session.presses);
}

function onClick(event) {
  const name = NAMES.find((each) => event.target.closest(`.st-key-${each} button`));
  if (!name) return;
  event.stopPropagation(); // Or Streamlit would report this press too.
  press(name);
}

function onKey(event) {
  if (!(event.ctrlKey || event.metaKey) || event.altKey || event.key.toLowerCase() !== "z") return;
  const typing = "textarea, input:not([type=range], [type=checkbox], [type=radio])";
  if (event.target.matches?.(typing) && event.target.value) return;
  event.preventDefault();
  press(event.shiftKey ? "redo" : "undo");
}

export default function ({ data: name, setStateValue }) {
  if (!session) {
    addEventListener("click", onClick, { capture: true });
    addEventListener("keydown", onKey);
  }
  if (session?.name !== name) session = { name, presses: "" };
  session.send = setStateValue;
}
