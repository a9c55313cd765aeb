// The list of what is in the scene.

import {byId, element, icon, titleOf} from "../base/dom.js";
import {childOf, isWithin} from "../base/pointer.js";
import {LISTS, MAPS, labelOf} from "../scene/items.js";
import {isMember, selectAll, toggleSelected} from "../scene/selection.js";

/** The scene's groups that have a line of their own, with their icons. */
export const SETTINGS = {camera: "camera", sun: "sun", ambient: "moon", paint: "drop"};

const MAX_LINES = 300; // of one list, besides the selection

/**
 * A line with no pointer is a heading.
 * @typedef {{pointer?: string, label: string, icon?: string, depth?: number, note?: string}} Line
 */

/** A list's lines. Children show while their parent holds the selection. @returns {Line[]} */
function linesOf(editor, list, noun, image, depth = 0) {
  return editor.items(list).flatMap((item, index) => {
    const pointer = `${list}/${index}`;
    const open = editor.chosen.some((each) => isWithin(each, pointer));
    if (index >= MAX_LINES && !open) return [];
    const children = editor.items(`${pointer}/children`).length;
    const coverage = item?.paintable ? "paintable" : "";
    return [
      {pointer, depth, label: labelOf(item, pointer, noun),
        icon: children ? "group" : item?.shape ?? image,
        note: item?.visible === false ? "hidden" : String(children || coverage)},
      ...open ? linesOf(editor, `${pointer}/children`, noun, image, depth + 1) : [],
    ];
  });
}

/** @param {{editor, schema}} app @returns {Line[]} */
function outline({editor, schema}) {
  const strokes = editor.items("/strokes").length;
  const lists = Object.entries(LISTS).filter(([name]) => editor.items(`/${name}`).length);
  const maps = Object.entries(MAPS).filter(([name]) => editor.names(`/${name}`).length);
  return [
    {pointer: "", label: "Scene", icon: "image"},
    ...Object.entries(SETTINGS)
      .map(([name, image]) => ({pointer: `/${name}`, label: titleOf(name), icon: image})),
    ...strokes ? [{pointer: "/strokes", label: "Strokes", icon: "brush", note: `${strokes}`}] : [],
    ...lists.flatMap(([name, image]) => [{label: titleOf(name)},
      ...linesOf(editor, `/${name}`, schema.fieldAt(`/${name}`)?.table ?? name, image)]),
    ...maps.flatMap(([name, image]) => [{label: titleOf(name)},
      ...editor.names(`/${name}`).slice(0, MAX_LINES)
        .map((label) => ({pointer: childOf(`/${name}`, label), label, icon: image}))]),
  ];
}

/** @param {Line} line */
function nodeOf({pointer, label, icon: image, depth = 0, note}) {
  if (pointer === undefined) return element("h3", {role: "presentation"}, label);
  const node = element("div", {role: "option", "data-item": pointer},
    icon(image), element("span", {}, label), note && element("small", {}, note));
  node.style.setProperty("--depth", depth);
  return node;
}

/** @param {{editor, schema}} app */
export function mountOutliner(app) {
  const {editor} = app;
  const box = byId("outline");
  const options = () => [...box.querySelectorAll("[data-item]")];
  let drawn = "";

  const draw = () => {
    const lines = outline(app);
    const state = JSON.stringify([lines, editor.chosen]);
    if (state === drawn) return;
    drawn = state;
    box.replaceChildren(...lines.map(nodeOf));
    const chosen = options().filter((node) => editor.chosen.includes(node.dataset.item));
    for (const node of chosen) node.setAttribute("aria-selected", true);
    const last = chosen.find((node) => node.dataset.item === editor.selection);
    last?.setAttribute("id", "chosen-item");
    last?.scrollIntoView({block: "nearest"});
  };
  editor.selected.listen(draw);
  editor.onContent(draw);

  const pointers = () => options().map((node) => node.dataset.item);
  /** @param {string} pointer @param {boolean} spans from the first line that was selected */
  const choose = (pointer, spans) => {
    if (!spans || !isMember(editor.chosen[0])) {
      editor.select(pointer);
      return;
    }
    const [from, to] = [editor.chosen[0], pointer].map((each) => pointers().indexOf(each));
    const span = pointers().slice(Math.min(from, to), Math.max(from, to) + 1);
    selectAll(editor, from > to ? span.reverse() : span);
  };

  box.onclick = ({target, shiftKey, ctrlKey, metaKey}) => {
    const pointer = target.closest("[data-item]")?.dataset.item;
    if (pointer === undefined) return;
    if (ctrlKey || metaKey) toggleSelected(editor, pointer);
    else choose(pointer, shiftKey);
  };
  box.onkeydown = (event) => {
    const step = {ArrowUp: -1, ArrowDown: 1}[event.key];
    if (!step) return;
    event.preventDefault();
    const {selection} = editor;
    // A span has a group's parts already.
    const lines = pointers().filter((each) => !event.shiftKey ||
      !editor.chosen.some((group) => each !== group && isWithin(each, group)));
    choose(lines[lines.indexOf(selection) + step] ?? selection, event.shiftKey);
  };
}
