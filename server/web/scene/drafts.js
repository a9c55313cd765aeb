// Work that this browser keeps. It lives in localStorage, which can be written as the page closes.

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
 * @property {string} [revision] the live channel's snapshot that it started from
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

/** Each visit leaves a draft for a reload to find. Those that hold no work don't stay for ever. */
export function pruneDrafts() {
  listDrafts().filter(({edited, saved}) => !edited && saved < Date.now() - UNEDITED_KEPT_MS)
    .forEach(({id}) => removeDraft(id));
}
