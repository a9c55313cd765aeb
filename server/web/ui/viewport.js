// The picture: one tier's frame, or two with a wipe between them.

import {byId, onDrag} from "../base/dom.js";
import {clamp} from "../base/vector.js";
import {LISTS} from "../scene/items.js";

const WIPE_STEP = 0.05;

/** Where an event is in the picture, from [0, 0] to [1, 1]. @param {MouseEvent} event */
export function pointOf(event) {
  const box = byId("picture").getBoundingClientRect();
  return [(event.clientX - box.left) / box.width, (event.clientY - box.top) / box.height];
}

/** @param {{frames, editor, session}} app */
export function mountViewport({frames, editor, session}) {
  const picture = byId("picture");
  const canvases = [byId("frame"), byId("rival-frame")];
  const wipe = byId("wipe");
  let share;

  const setWipe = (value) => {
    share = clamp(value, 0, 1);
    picture.style.setProperty("--wipe", `${share * 100}%`);
    wipe.setAttribute("aria-valuenow", Math.round(share * 100));
  };
  setWipe(0.5);
  onDrag(wipe, () => ({move: (event) => setWipe(pointOf(event)[0])}));
  wipe.onkeydown = (event) => {
    const step = {ArrowLeft: -WIPE_STEP, ArrowRight: WIPE_STEP}[event.key];
    if (!step) return;
    event.stopPropagation();
    setWipe(share + step);
  };

  frames.shown.listen(({records, bitmaps, draft}) => {
    const [record, rival] = records;
    bitmaps.forEach((bitmap, i) => {
      if (canvases[i].width !== bitmap.width || canvases[i].height !== bitmap.height) {
        Object.assign(canvases[i], {width: bitmap.width, height: bitmap.height});
      }
      canvases[i].getContext("bitmaprenderer").transferFromImageBitmap(bitmap);
    });
    picture.style.setProperty("--aspect", editor.size[0] / editor.size[1]);
    const kind = draft ? "draft" : "full";
    if (picture.dataset.frame !== kind) picture.dataset.frame = kind;
    canvases[1].hidden = wipe.hidden = !rival;
    if (rival) {
      byId("wipe-left").textContent = record.tier;
      byId("wipe-right").textContent = rival.tier;
    }
  });
  frames.rested.listen((rested) => byId("stage").setAttribute("aria-busy", !rested));
  // A channel with no good scene yet gives nothing to wait for.
  session.live.listen((live) =>
    live && !session.draft.id && byId("stage").setAttribute("aria-busy", false));
  editor.changed.listen((reason) => {
    if (reason === "open") picture.dataset.frame = "none";
  });
  editor.onContent(() => {
    byId("nothing").hidden = Object.keys(LISTS).some((list) => editor.items(`/${list}`).length);
  });
}
