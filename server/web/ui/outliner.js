// The list of what is in the scene, and the menu that adds to it.

import {byId, element, icon, titleOf} from "../base/dom.js";
import {isWithin} from "../base/pointer.js";
import {LISTS, addItem, labelOf} from "../scene/items.js";

/** The scene's groups that have a line of their own, with their icons. */
export const SETTINGS = {camera: "camera", sun: "sun", ambient: "moon", paint: "drop"};

const MAX_LINES = 300; // of one list, besides the selection
const MENU_LABELS = {water: "Water", slimes: "Slime", guns: "Paint gun", post: "Post pass"};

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
      {pointer, depth, label: labelOf(item, pointer, noun), icon: children ? "group" : image,
        note: item?.visible === false ? "hidden" : String(children || coverage)},
      ...open ? linesOf(editor, `${pointer}/children`, noun, image, depth + 1) : [],
    ];
  });
}

/** @param {{editor, schema}} app @returns {Line[]} */
function outline({editor, schema}) {
  const strokes = editor.items("/strokes").length;
  const lists = Object.entries(LISTS).filter(([name]) => editor.items(`/${name}`).length)
    .sort(([a], [b]) => (a === "objects") - (b === "objects"));
  return [
    {pointer: "", label: "Scene", icon: "image"},
    ...Object.entries(SETTINGS)
      .map(([name, image]) => ({pointer: `/${name}`, label: titleOf(name), icon: image})),
    ...strokes ? [{pointer: "/strokes", label: "Strokes", icon: "brush", note: `${strokes}`}] : [],
    ...lists.flatMap(([name, list]) => [{label: titleOf(name)},
      ...linesOf(editor, `/${name}`, schema.fieldAt(`/${name}`)?.table ?? name, list.icon)]),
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

/** The surface in the middle of the picture, or else the camera's target. */
export async function spotInView({frames}) {
  const hit = frames.last && await frames.pickWithWater([0.5, 0.55]).catch(() => null);
  return hit?.position ?? frames.camera?.pose.target ?? [0, 0, 0];
}

/** @param {{editor, schema, frames, importer}} app */
function mountAddMenu(app) {
  const {editor, schema, importer} = app;
  const entry = (name, label, image, onclick) =>
    element("button", {"data-add": name, onclick}, icon(image), label);
  const adder = (list, shape) => async () =>
    addItem(editor, `/${list}`, LISTS[list].create(await spotInView(app), shape, editor.time));
  byId("add-menu").append(
    ...schema.fieldAt("/objects/0/shape").choices
      .map((shape) => entry(shape, titleOf(shape), "cube", adder("objects", shape))),
    entry("file", "From a file…", "upload", () => importer.browse()),
    element("hr"),
    ...Object.entries(MENU_LABELS)
      .map(([list, label]) => entry(list, label, LISTS[list].icon, adder(list))));
}

/** @param {{editor, schema, frames, importer}} app */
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
  editor.changed.listen((reason) => reason !== "time" && draw());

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
  mountAddMenu(app);
}
