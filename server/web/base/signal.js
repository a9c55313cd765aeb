// How the parts of the page hear of each other's changes.

/** A list of listeners. @template T */
export class Signal {
  constructor() {
    this.listeners = [];
  }

  /** @param {(value: T) => void} listener */
  listen(listener) {
    this.listeners.push(listener);
  }

  /** @param {T} [value] */
  send(value) {
    for (const listener of this.listeners) listener(value);
  }
}

/** @param {number} ms @returns {Promise<void>} */
export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
