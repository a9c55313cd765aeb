// Scenes that the daemon holds: shared links, and the live channel of `tidepool preview`.

import {randomName} from "../base/hash.js";
import {sleep} from "../base/signal.js";
import {requestOf, workOf} from "../scene/editor.js";
import {Refusal} from "./daemon.js";
import {encodePath} from "./files.js";

const SNAPSHOT_VERSION = 1;
const FLEET_TRIES = 24;
const POLL_MS = 200;

/** Reads what a link or a channel names. @returns {Promise<object>} */
async function readSnapshot(daemon, id, affinity) {
  const snapshot = await daemon.json(`v1/assets/${encodePath(id)}`, {affinity});
  if (snapshot.version !== SNAPSHOT_VERSION) {
    throw new Refusal({detail: `the link has version ${snapshot.version}, and this tidepool ` +
      `reads version ${SNAPSHOT_VERSION}`});
  }
  return snapshot;
}

/**
 * Stores work on the daemon for good.
 * @param {{daemon, files, editor}} app @param {import("../scene/editor.js").Work} work
 * @returns {Promise<string>} the address that restores it
 */
export async function createLink({daemon, files, editor}, work) {
  const {tier, rival} = editor.view;
  const body = JSON.stringify(
    {version: SNAPSHOT_VERSION, name: work.name, scene: requestOf(work), view: {tier, rival}});
  const {id} = await files.supply({}, () => daemon.json("v1/links", {method: "POST", body}));
  return new URL(`#${new URLSearchParams({link: id, at: daemon.affinity})}`, location).href;
}

/**
 * In a fleet, a link lies on the machine that its maker's affinity led to. That affinity leads
 * elsewhere once machines have come or gone, so others are tried too.
 * @param {{daemon, files}} app @param {string} id @param {?string} home the maker's affinity
 * @returns {Promise<{work: object, view: object}>}
 */
export async function openLink({daemon, files}, id, home) {
  for (let tries = 0; tries < FLEET_TRIES; tries++) {
    const affinity = !tries && home || randomName();
    const snapshot = await readSnapshot(daemon, id, affinity).catch((error) => {
      if (error.problem?.code !== "not-found") throw error;
    });
    if (!snapshot) continue;
    const work = workOf(snapshot.name, snapshot.scene);
    const digests = Object.values({...work.files, ...work.scene.shaders});
    await Promise.all(digests.map((digest) => files.read(digest, affinity)));
    daemon.affinity = affinity;
    return {work, view: snapshot.view};
  }
  throw new Refusal({detail: "this link is not on this server, or its machine is switched off"});
}

/**
 * Calls `update` with each new snapshot of a live channel, until `signal` ends it.
 * @param {import("./daemon.js").Daemon} daemon @param {string} channel @param {AbortSignal} signal
 * @param {(id: ?string, snapshot?: object) => void} update gets null when nobody feeds the channel
 */
export async function followChannel(daemon, channel, signal, update) {
  let affinity = channel;
  for (let seen; !signal.aborted; await sleep(POLL_MS)) {
    const {id} = await daemon.json(`v1/live/${encodePath(channel)}`, {affinity});
    // In a fleet, the channel's writer moves to another machine when its own fails.
    if (id) daemon.affinity = affinity;
    else affinity = randomName();
    if (id === seen) continue;
    const snapshot = id && await readSnapshot(daemon, id);
    if (!signal.aborted) update(id, snapshot);
    seen = id;
  }
}
