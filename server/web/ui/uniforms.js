// The inspector's rows for a shader's uniforms. The shader declares them, where other fields are in
// the schema.

import {element, iconButton, titleOf} from "../base/dom.js";
import {childOf, isObject, parentOf} from "../base/pointer.js";
import {fieldOf, isSampler} from "../scene/parameters.js";

/** @typedef {import("./inspector.js").Inspector} Inspector */
/** @typedef {import("./inspector.js").Part} Part */

const KEYED_KINDS = ["boolean", "number", "vector", "color"];
const UNUSED = "Its uniforms appear once an object is drawn with it.";

/** A plain value is one row. Keyframes, noise and the like open into their own fields. */
function uniformPart(inspector, {parameter, field, pointer, isLong}) {
  const {editor} = inspector;
  if (isLong) {
    const group = {...inspector.schema.fieldAt(pointer), help: field.help, parameter};
    return inspector.section(group, pointer, {removal: "reset", open: true});
  }
  const part = inspector.row(field, pointer);
  if (parameter && !isSampler(parameter) && KEYED_KINDS.includes(field.kind)) {
    const animate = () => inspector.set(pointer,
      {keyframes: [{time: editor.time, value: editor.get(pointer) ?? field.fallback}]});
    part.node.querySelector(".label")
      .append(iconButton("keyframe", `Animate ${titleOf(field.name)}`, animate));
  }
  return part;
}

/** A value that no shader declares gets a row too, so that it can be removed. */
function layoutOf({editor, app}, values) {
  const declared = app.parameters.declaredFor(values);
  const given = isObject(editor.get(values)) ? editor.get(values) : {};
  const names = new Set([...declared.map(({name}) => name), ...Object.keys(given)]);
  return [...names].map((name) => {
    const parameter = declared.find((each) => each.name === name);
    const field = parameter ? fieldOf(parameter, given[name]) :
      {name, kind: "value", help: "A value for a shader's uniform."};
    return {parameter, field, pointer: childOf(values, name), isLong: isObject(given[name])};
  });
}

/** @param {Inspector} inspector @param {string} pointer a map of uniforms @returns {Part} */
export function uniformsPart(inspector, field, pointer) {
  const node = element("div", {class: "uniforms", "data-pointer": pointer});
  const owner = parentOf(pointer);
  const ofMaterial = inspector.schema.fieldAt(owner)?.table === "material";
  /** @type {Map<string, Part>} by all that shapes it, so that a row in use stays as it is */
  let parts = new Map();
  let drawn;
  const refresh = () => {
    const layout = layoutOf(inspector, pointer);
    const unused = ofMaterial && !inspector.app.parameters.knows(owner);
    const keys = layout.map((each) => JSON.stringify(each));
    if (drawn !== (drawn = JSON.stringify([keys, unused]))) {
      parts = new Map(keys.map((key, i) =>
        [key, parts.get(key) ?? uniformPart(inspector, layout[i])]));
      const headings = layout.map(({parameter}) => titleOf(parameter?.group ?? field.name));
      node.replaceChildren(unused ? element("p", {class: "note"}, UNUSED) : "",
        ...keys.flatMap((key, i) => [
          headings[i] === headings[i - 1] ? "" : element("h3", {}, headings[i]),
          parts.get(key).node]));
    }
    parts.forEach((part) => part.refresh());
  };
  return {node, refresh};
}
