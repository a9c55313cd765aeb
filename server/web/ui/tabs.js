// Which of the panels at the side is showing.

import {byId} from "../base/dom.js";
import {Signal} from "../base/signal.js";

const NAMES = ["inspector", "shader", "json"];

export class Tabs {
  constructor() {
    [this.current] = NAMES;
    /** @type {Signal<string>} */
    this.changed = new Signal();
    for (const name of NAMES) byId(`${name}-tab`).onclick = () => this.show(name);
  }

  /** @param {"inspector"|"shader"|"json"} chosen */
  show(chosen) {
    this.current = chosen;
    for (const name of NAMES) {
      byId(`${name}-panel`).hidden = name !== chosen;
      byId(`${name}-tab`).setAttribute("aria-selected", name === chosen);
    }
    this.changed.send(chosen);
  }
}
