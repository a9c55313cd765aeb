// What the daemon says of a frame that it did draw: its warnings, and what the tier did without.

import {byId, element} from "../base/dom.js";
import {placeOf} from "./problems.js";

/**
 * @param {string} id a menu @param {(count: number) => string} titleFor
 * @returns {(texts: string[]) => void} fills it, and leaves it alone while they stay the same
 */
function listIn(id, titleFor) {
  const [summary, list] = byId(id).children;
  let drawn = "";
  return (all) => {
    const texts = [...new Set(all)];
    if (drawn === (drawn = texts.join())) return;
    byId(id).hidden = !texts.length;
    summary.textContent = titleFor(texts.length);
    list.replaceChildren(...texts.map((text) => element("li", {}, text)));
  };
}

/** @param {{editor, frames, schema}} app */
export function mountRemarks(app) {
  const showWarnings = listIn("warnings", (count) => `${count} warning${count > 1 ? "s" : ""}`);
  const showLowered = listIn("lowered", (count) => `${count} lowered`);
  app.frames.shown.listen(({records}) => {
    showWarnings(records.flatMap(({warnings}) => warnings));
    showLowered(records.flatMap(({tier, lowered}) => lowered.map((text) =>
      `On ${tier}, ${text.replace(/^\/.*?(?=: )/, (pointer) => placeOf(app, pointer))}`)));
  });
}
