// Scenes that the daemon holds: shared links, and the live channel of `tidepool preview`.

import {sleep} from "../base/signal.js";
import {requestOf, workOf} from "../scene/editor.js";
import {Refusal} from "./daemon.js";
import {encodePath} from "./files.js";

const SNAPSHOT_VERSION = 1;
const LINK_ID = /^[0-9a-f]{64}$/i;
const POLL_MS = 200;
const LOST_POLL_MS = 2000;

/**
 * Asks one machine of a fleet, then the others, and stays with the first that has an answer.
 * @template T @param {(affinity: string) => Promise<?T>} ask @returns {Promise<?T>}
 */
async function search(daemon, first, ask) {
  const attempt = async (affinity) => {
    const answer = await ask(affinity);
    if (answer) daemon.affinity = affinity;
    return answer;
  };
  let answer = await attempt(first);
  if (answer) return answer;
  for (const {affinity} of await daemon.findMachines()) answer ??= await attempt(affinity);
  return answer;
}

/** Reads what a link or a channel names. @returns {Promise<object>} */
async function readSnapshot(daemon, id, affinity) {
  const snapshot = await daemon.json(`v1/assets/${encodePath(id)}`, {affinity});
  if (snapshot.version !== SNAPSHOT_VERSION) {
    throw new Refusal({detail: `the link has version ${snapshot.version}, and this tidepool ` +
      `reads version ${SNAPSHOT_VERSION}`});
  }
  return snapshot;
}

/** With its own copies of the files, the page can go on to any machine. @param {object} snapshot */
async function fetchWork(files, {name, scene}) {
  const digests = Object.values({...scene.assets, ...scene.shaders});
  await Promise.all(digests.map((digest) => files.read(digest)));
  return workOf(name, scene);
}

/**
 * Stores work on the daemon, pinned against eviction.
 * @param {{daemon, files, editor}} app @param {import("../scene/editor.js").Work} work
 * @returns {Promise<string>} the address that restores it
 */
export async function createLink({daemon, files, editor}, work) {
  const {device, ...view} = editor.view;
  const body = JSON.stringify(
    {version: SNAPSHOT_VERSION, name: work.name, scene: requestOf(work), view});
  const {id} = await files.supply({}, () => daemon.json("v1/links", {method: "POST", body}));
  return new URL(`#${new URLSearchParams({link: id, at: daemon.affinity})}`, location).href;
}

/**
 * Fetches a link's scene, and copies of its files.
 * @param {{daemon, files}} app @param {string} id
 * @param {string} [home] its maker's affinity, which may still lead to the machine that has it
 * @returns {Promise<{work: object, view: object}>}
 */
export async function openLink({daemon, files}, id, home = daemon.affinity) {
  if (!LINK_ID.test(id)) throw new Error("this link is cut off or mistyped: copy all of it again");
  const snapshot = await search(daemon, home, (affinity) =>
    readSnapshot(daemon, id, affinity).catch((error) => {
      if (error.problem?.code !== "not-found") throw error;
    }));
  if (!snapshot) throw new Error("this link is not on this server, or its machine is switched off");
  return {work: await fetchWork(files, snapshot), view: snapshot.view};
}

/**
 * Calls `update` with each new snapshot of a live channel, until `signal` ends it.
 * @param {{daemon, files}} app @param {string} channel @param {AbortSignal} signal
 * @param {(state: {id: ?string, work?: object, view?: object, problem?: object}) => void} update
 *   `id` is null while nobody writes to the channel
 */
export async function followChannel({daemon, files}, channel, signal, update) {
  let home = channel;
  for (let seen; !signal.aborted; await sleep(seen ? POLL_MS : LOST_POLL_MS)) {
    const id = await search(daemon, home, async (affinity) => {
      home = affinity;
      return (await daemon.json(`v1/live/${encodePath(channel)}`, {affinity})).id;
    });
    if (id === seen) continue;
    const snapshot = id ? await readSnapshot(daemon, id) : {};
    const work = snapshot.scene && await fetchWork(files, snapshot);
    if (!signal.aborted) update({...snapshot, id, work});
    seen = id;
  }
}
