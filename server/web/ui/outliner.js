// The list of what is in the scene.

import {byId, element, icon, titleOf} from "../base/dom.js";
import {childOf, isWithin} from "../base/pointer.js";
import {LISTS, MAPS, labelOf} from "../scene/items.js";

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
    const open = isWithin(editor.selection, pointer);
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
    const state = JSON.stringify([lines, editor.selection]);
    if (state === drawn) return;
    drawn = state;
    box.replaceChildren(...lines.map(nodeOf));
    const chosen = options().find((node) => node.dataset.item === editor.selection);
    chosen?.setAttribute("aria-selected", true);
    chosen?.setAttribute("id", "chosen-item");
    chosen?.scrollIntoView({block: "nearest"});
  };
  editor.selected.listen(draw);
  editor.onContent(draw);

  box.onclick = ({target}) => {
    const option = target.closest("[data-item]");
    if (option) editor.select(option.dataset.item);
  };
  box.onkeydown = (event) => {
    const step = {ArrowUp: -1, ArrowDown: 1}[event.key];
    if (!step) return;
    event.preventDefault();
    const pointers = options().map((node) => node.dataset.item);
    editor.select(pointers[pointers.indexOf(editor.selection) + step] ?? editor.selection);
  };
}
