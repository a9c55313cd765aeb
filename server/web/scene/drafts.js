// Work that this browser keeps. It lives in localStorage, which can be written as the page closes.

import {randomName} from "../base/hash.js";

const PREFIX = "tidepool.draft.";
const DRAFT_VERSION = 1;
const UNEDITED_KEPT_MS = 7 * 24 * 3600 * 1000;

/**
 * @typedef {object} Draft
 * @property {string} id
 * @property {import("./editor.js").Work} work
 * @property {object} view
 * @property {boolean} edited false if no more than the camera and the time have changed
 * @property {?string} unparsed the JSON view's text, while that is not valid
 * @property {string} [revision] the live channel's snapshot that it last took in
 * @property {import("./editor.js").Work} [base] the work in that snapshot
 * @property {number} saved
 */

/** @param {Draft} draft */
export function saveDraft(draft) {
  localStorage.setItem(PREFIX + draft.id,
    JSON.stringify({...draft, version: DRAFT_VERSION, saved: Date.now()}));
}

/** @param {string} id @returns {?Draft} */
export function loadDraft(id) {
  const draft = JSON.parse(localStorage.getItem(PREFIX + id));
  if (draft && draft.version !== DRAFT_VERSION) {
    throw new Error(`the draft has version ${draft.version}, and this tidepool reads version ` +
      DRAFT_VERSION);
  }
  return draft;
}

/** @param {string} id */
export const removeDraft = (id) => localStorage.removeItem(PREFIX + id);

/** @returns {Draft[]} newest first */
export function listDrafts() {
  return Object.keys(localStorage).filter((key) => key.startsWith(PREFIX))
    .map((key) => JSON.parse(localStorage.getItem(key)))
    .filter((draft) => draft.version === DRAFT_VERSION)
    .sort((a, b) => b.saved - a.saved);
}

/** What a tab must not overwrite unseen. Playing changes the time alone. @param {Draft} draft */
export const contentOf = ({work, unparsed}) =>
  JSON.stringify([work.name, {...work.scene, time: undefined}, work.files, unparsed || null]);

/** Keeps work that is about to be replaced as a draft of its own. @returns {string} its name */
export function keepCopy({work, view, unparsed}, note) {
  const name = work.name.endsWith(` (${note})`) ? work.name : `${work.name} (${note})`;
  const copy = {id: randomName(), work: {...work, name}, view, unparsed, edited: true};
  if (!listDrafts().some((draft) => contentOf(draft) === contentOf(copy))) saveDraft(copy);
  return name;
}

/** Each visit leaves a draft for a reload to find. Those that hold no work don't stay for ever. */
export function pruneDrafts() {
  listDrafts().filter(({edited, saved}) => !edited && saved < Date.now() - UNEDITED_KEPT_MS)
    .forEach(({id}) => removeDraft(id));
}
