// Carries the undo history over a reload. It goes in the tab's own storage, so it takes none of the
// room that drafts need.

const KEY = "tidepool.history";
const HISTORY_VERSION = 1;
const MAX_CHARACTERS = 2 ** 19; // for each of Undo and Redo

/** @param {object[]} steps @returns {object[]} the nearest ones that fit */
function nearest(steps) {
  let size = 0;
  const unkept =
    steps.findLastIndex((work) => (size += JSON.stringify(work).length) > MAX_CHARACTERS);
  return steps.slice(unkept + 1);
}

/** @param {string} id the draft's @param {string} content what it holds now */
export function keepHistory(id, content, {past, future}) {
  sessionStorage.removeItem(KEY);
  if (content.length > MAX_CHARACTERS) return;
  sessionStorage.setItem(KEY, JSON.stringify(
    {version: HISTORY_VERSION, id, content, past: nearest(past), future: nearest(future)}));
}

/** The history that leads to a draft, unless another tab has changed that since. */
export function takeHistory(id, content) {
  const kept = JSON.parse(sessionStorage.getItem(KEY));
  sessionStorage.removeItem(KEY);
  const fits = kept?.version === HISTORY_VERSION && kept.id === id && kept.content === content;
  return fits ? kept : {};
}
