// What the page tells the artist: passing toasts, the scene's problem, and the token prompt.

import {byId, element} from "../base/dom.js";

const TOAST_MS = 5000;
const WARNING_MS = 12000;

/** The daemon's details are clauses. @param {string} text */
export const sentence = (text) => text.replace(/^[a-z]+ /, (word) =>
  word[0].toUpperCase() + word.slice(1));

export class Notices {
  /** @param {string} text @param {string} [kind] */
  say(text, kind = "news") {
    const toast = element("div", {class: `toast ${kind}`, onclick: () => toast.remove()}, text);
    byId("toasts").replaceChildren(toast);
    setTimeout(() => toast.remove(), kind === "news" ? TOAST_MS : WARNING_MS);
  }

  /** @param {string} text */
  warn(text) {
    this.say(sentence(text), "warning");
  }

  /** Runs an action, and tells of its failure. @template T @param {() => Promise<T>} action */
  async guard(action) {
    try {
      return await action();
    } catch (error) {
      this.warn(error.message);
      return undefined;
    }
  }

  /** @param {string} reason why calls are waiting, or "" */
  showWaiting(reason) {
    byId("waiting").hidden = !reason;
    if (reason) byId("waiting").textContent = `${sentence(reason)}. Trying again…`;
  }

  /** @param {boolean} refused whether a token was tried @returns {Promise<string>} */
  askForToken(refused) {
    const dialog = byId("token-dialog");
    byId("token-refused").hidden = !refused;
    byId("token").value = "";
    dialog.showModal();
    return new Promise((resolve) => {
      dialog.onclose = () => {
        const token = byId("token").value.trim();
        if (token && byId("token").validity.valid) resolve(token);
        else dialog.showModal();
      };
    });
  }
}
