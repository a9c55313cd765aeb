/* The contact sheet: every listed frame's picture at once. */
/* global element, make, press, thumbnail, count */
/* exported ContactSheet */
"use strict";

class ContactSheet {
  /** @param {(row: Row) => void} choose */
  constructor(choose) {
    this.choose = choose;
    /** @type {Row[]} */
    this.rows = [];
    element("#show-sheet").onclick = () => this.toggle(element("#sheet").hidden);
  }

  /** @param {boolean} open */
  toggle(open) {
    element("#sheet").hidden = !open;
    press(element("#show-sheet"), open);
    this.show(this.rows);
  }

  /** @param {Row[]} rows */
  show(rows) {
    this.rows = rows;
    if (element("#sheet").hidden) return;
    const pictured = rows.filter((row) => row.frame.images)
      .sort((a, b) => a.frame.name.localeCompare(b.frame.name, "en", {numeric: true}));
    const tiles = element("#sheet ul");
    tiles.replaceChildren();
    for (const row of pictured) tiles.append(row.tile ??= this.makeTile(row));
    element("#sheet p").hidden = pictured.length === rows.length;
    element("#sheet p").textContent = `The run kept no picture of ${
      count(rows.length - pictured.length, "frame")}. With --sheet, it keeps them all.`;
  }

  /** @param {Row} row */
  makeTile(row) {
    const {frame} = row;
    const button = make("button", {title: frame.id, onclick: () => this.choose(row)},
      thumbnail(frame), make("span", {}, frame.name),
      make("small", {}, make("b", {}, frame.status), ` ${frame.tier}`));
    return make("li", {className: frame.status}, button);
  }
}
