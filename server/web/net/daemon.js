// The daemon's HTTP API. Every call carries the token, and stays on one machine of a fleet.

import {randomName} from "../base/hash.js";
import {Signal, sleep} from "../base/signal.js";

const TOKEN_KEY = "tidepool.token";
const AFFINITY_KEY = "tidepool.affinity";
const RETRY_MS = [100, 250, 500, 1000];
// Other clients take turns too, so one repeated machine doesn't mean that all have answered.
const SURVEY_REPEATS = 3;
const MAX_MACHINES = 256;
const PASSING_FAULTS = ["busy", "unavailable"];

/** A refusal, with the daemon's RFC 9457 problem. */
export class Refusal extends Error {
  /** @param {{detail: string, code?: string, pointer?: string, missing?: object[]}} problem */
  constructor(problem) {
    super(problem.detail);
    this.problem = problem;
  }
}

/** @param {Response} response @returns {Promise<object>} */
async function problemOf(response) {
  if (response.headers.get("Content-Type")?.includes("problem+json")) return response.json();
  // A proxy answers in HTML: with a 5xx while it has no daemon to pass the request to.
  const code = response.status > 500 ? "unavailable" : "proxy";
  return {code, detail: `the server answered ${response.status} ${response.statusText}`};
}

export class Daemon {
  /** @param {(refused: boolean) => Promise<string>} askForToken */
  constructor(askForToken) {
    this.askForToken = askForToken;
    this.token = localStorage.getItem(TOKEN_KEY);
    this.affinity = localStorage.getItem(AFFINITY_KEY) ?? randomName();
    localStorage.setItem(AFFINITY_KEY, this.affinity);
    /** @type {Signal<string>} why calls are waiting, or "" once they get through */
    this.waiting = new Signal();
    this.isAway = false;
  }

  /** One prompt serves all the calls that were refused. @param {?string} refused */
  async renewToken(refused) {
    if (this.token !== refused) return;
    this.prompt ??= this.askForToken(refused !== null);
    this.token = await this.prompt;
    this.prompt = null;
    localStorage.setItem(TOKEN_KEY, this.token);
  }

  /** @returns {Promise<{body: ArrayBuffer}|{problem: object}>} */
  async attempt(path, {affinity = this.affinity, ...options}) {
    const headers =
      {...options.headers, "Tidepool-Affinity": affinity, "Tidepool-Priority": "interactive"};
    if (this.token) headers.Authorization = `Bearer ${this.token}`;
    try {
      const response = await fetch(path, {...options, headers});
      if (!response.ok) return {problem: await problemOf(response)};
      return {body: await response.arrayBuffer()};
    } catch (error) {
      options.signal?.throwIfAborted();
      return {problem: {code: "unavailable", detail: "the daemon does not answer"}};
    }
  }

  /**
   * Makes a request, and waits out a restart or a full queue. Throws a Refusal otherwise.
   * @param {string} path @param {RequestInit & {affinity?: string}} [options]
   * @returns {Promise<ArrayBuffer>}
   */
  async call(path, options = {}) {
    for (let tries = 0; ; tries++) {
      const {token} = this;
      const {problem, body} = await this.attempt(path, options);
      const passing = PASSING_FAULTS.includes(problem?.code);
      this.isAway = problem?.code === "unavailable";
      this.waiting.send(passing ? problem.detail : "");
      if (!problem) return body;
      if (passing) await sleep(RETRY_MS[tries] ?? RETRY_MS.at(-1));
      else if (problem.code === "unauthorized") await this.renewToken(token);
      else throw new Refusal(problem);
    }
  }

  /** The same, for a reply in JSON. @param {string} path @param {RequestInit} [options] */
  async json(path, options) {
    const headers = {...options?.headers, Accept: "application/json"};
    return JSON.parse(new TextDecoder().decode(await this.call(path, {...options, headers})));
  }

  /**
   * Finds the machines of a fleet, which deals out such requests in turn. A lone daemon is a fleet
   * of one. @returns {Promise<Array<{affinity: string, devices: object[]}>>}
   */
  async findMachines() {
    const machines = new Map();
    for (let repeats = 0; repeats < SURVEY_REPEATS && machines.size < MAX_MACHINES;) {
      const affinity = randomName();
      const {machine, devices} =
        await this.json("v1/devices", {affinity, headers: {"Tidepool-Survey": "1"}});
      repeats = machines.has(machine) ? repeats + 1 : 0;
      machines.set(machine, {affinity, devices});
    }
    return [...machines.values()];
  }
}
