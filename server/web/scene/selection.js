// Selects several things, and copies or removes them all in one step of the history.

import {isObject, isWithin, lastKeyOf, parentOf} from "../base/pointer.js";
import {isPoint, scale} from "../base/vector.js";
import {addEntry, addItem, isEntry, isItem, moved, outermost} from "./items.js";

/** @typedef {import("./editor.js").Editor} Editor */

const inSceneOrder = new Intl.Collator("en", {numeric: true}).compare;

/** Whether it is one of a list or a map, unlike the sun. Only those are selected together. */
export const isMember = (pointer) => isItem(pointer) || isEntry(pointer);

/** Selects some things. A group stands for its parts. @param {Editor} editor */
export function selectAll(editor, pointers) {
  const members = pointers.filter(isMember);
  editor.select(...members.filter((pointer) =>
    !members.some((other) => other !== pointer && isWithin(pointer, other))));
}

/** Adds to the selection, in place of its group or its parts, or takes out. */
export function toggleSelected(editor, pointer) {
  if (!isMember(pointer)) return;
  const others =
    editor.chosen.filter((other) => !isWithin(other, pointer) && !isWithin(pointer, other));
  selectAll(editor, editor.chosen.includes(pointer) ? others : [...others, pointer]);
}

/** Copies the selection to one side, where the copy can be seen. @param {Editor} editor */
export function duplicateSelection(editor, camera) {
  const gesture = Symbol("duplicate");
  const aside = camera && scale(camera.right, camera.heightAt(camera.range) / 10);
  const originals =
    editor.chosen.filter((each) => isEntry(each) || isItem(each) && isObject(editor.get(each)));
  const copies = originals.toSorted(inSceneOrder).map((pointer) => {
    const [item, list] = [editor.get(pointer), parentOf(pointer)];
    if (isEntry(pointer)) {
      addEntry(editor, list, lastKeyOf(pointer), item, gesture);
    } else {
      const hasPlace = isPoint(item.position) || isWithin(pointer, "/objects");
      const shifts = aside && hasPlace && pointer === outermost(pointer);
      addItem(editor, list, shifts ? moved(item, aside) : item, gesture);
    }
    return editor.selection;
  });
  if (copies.length > 1) editor.select(...copies);
}

/** The last goes first, so that the others keep their indices. @param {Editor} editor */
export function removeSelection(editor) {
  const gesture = Symbol("remove");
  for (const pointer of editor.chosen.filter(isMember).sort(inSceneOrder).reverse()) {
    editor.remove(pointer, gesture);
  }
}
