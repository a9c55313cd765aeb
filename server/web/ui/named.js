// The inspector's parts for what goes by a name: a map's entries, and a material that is shared.

import {element, icon, setOptions} from "../base/dom.js";
import {childOf, isObject, isWithin} from "../base/pointer.js";
import {newEntry} from "../scene/items.js";

/** @typedef {import("./inspector.js").Inspector} Inspector */
/** @typedef {import("./inspector.js").Part} Part */

export const MAX_LISTED = 100;

/** The entries of a map, such as `cameras`. @param {Inspector} inspector @returns {Part} */
export function entriesPart(inspector, field, pointer) {
  const {editor} = inspector;
  const holder = element("div");
  const more = element("p", {class: "note"});
  const name = element("input", {placeholder: "Name", required: true, pattern: ".*\\S.*",
    "aria-label": `The name of a new ${field.table}`});
  const onsubmit = (event) => {
    event.preventDefault();
    const key = name.value.trim();
    if (editor.names(pointer).includes(key)) {
      inspector.app.notices.warn(`There is a ${field.table} "${key}" already.`);
      return;
    }
    name.value = "";
    inspector.expand(childOf(pointer, key));
    editor.set(childOf(pointer, key), newEntry(field.table, inspector.app.rig.camera));
  };
  let parts = [];
  let drawn;
  return {
    node: element("div", {}, holder, more, element("form", {class: "list-actions", onsubmit},
      name, element("button", {}, icon("plus"), `Add ${field.table}`))),
    refresh() {
      const names = editor.names(pointer);
      const unlisted = names.splice(MAX_LISTED).length;
      more.textContent = unlisted ? `${unlisted} more in the JSON.` : "";
      if (drawn !== (drawn = JSON.stringify(names))) {
        parts = names.map((title) => inspector.section(
          {...field, kind: "group"}, childOf(pointer, title), {title, removal: "trash"}));
        holder.replaceChildren(...parts.map(({node}) => node));
      }
      parts.forEach(({refresh}) => refresh());
    },
  };
}

/**
 * A material is its owner's own, or one of the scene's `materials`, whose fields then show here.
 * @param {Inspector} inspector @returns {Part}
 */
export function materialPart(inspector, field, pointer) {
  const {editor} = inspector;
  const shared = () => {
    const name = editor.get(pointer);
    return typeof name === "string" ? childOf("/materials", name) : null;
  };
  // Leaving a shared material starts from a copy of it, so the picture stays as it is.
  const select = element("select", {"aria-label": "Shared material",
    onchange: () => editor.set(pointer, select.value || editor.get(shared()))});
  const row = element("div", {class: "row"}, element("span", {class: "label"}, "Shared"),
    element("div", {class: "control"}, select));
  const holder = element("div");
  let body = null;
  let drawn;
  return {
    node: element("div", {}, row, holder),
    refresh() {
      const name = shared() ? editor.get(pointer) : "";
      const names = [...new Set(["", name, ...editor.names("/materials")])];
      setOptions(select, names.map((each) => [each, each || "no, its own"]), name);
      row.hidden = names.length === 1;
      row.classList.toggle("given", Boolean(name));
      // Shared materials may name each other in a loop, so they don't open inside one another.
      const opens = shared() && isObject(editor.get(shared())) && !isWithin(pointer, "/materials");
      const home = opens ? shared() : !shared() && pointer;
      if (drawn !== (drawn = home)) {
        body = home && inspector.fields(field, home);
        holder.replaceChildren(body ? body.node : "");
      }
      if (body) body.refresh();
    },
  };
}
