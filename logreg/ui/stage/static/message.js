// A sentence about the run, with buttons that act on it.

import { element, reconcile, setText } from "./dom.js";

export class Message {
  constructor(link) {
    this.link = link;
    this.root = element("div", "message");
    const words = element("p", "", this.root, { role: "status" });
    this.title = element("strong", "", words);
    this.text = element("span", "", words);
    this.actionList = element("div", "message-actions", this.root);
    this.actions = new Map();
  }

  update({ tone, title, text, actions }) {
    this.root.dataset.tone = tone;
    setText(this.title, title);
    setText(this.text, text && ` ${text}`);
    // Keyed by place, so that a button keeps the keyboard's focus when its label changes.
    const create = () => ({ root: element("button", "", null, { type: "button" }) });
    const buttons = reconcile(this.actions, this.actionList, actions, (_, i) => i, create);
    actions.forEach(({ label, changes }, index) => {
      setText(buttons[index].root, label);
      buttons[index].root.onclick = () => this.link.change(changes);
    });
  }
}
