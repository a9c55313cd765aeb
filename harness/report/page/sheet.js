/* The contact sheet: every listed frame's picture at once. */
/* global element, make, press, thumbnail, count, LongList */
/* exported ContactSheet */
"use strict";

class ContactSheet {
  /** @param {(row: Row) => void} choose */
  constructor(choose) {
    this.choose = choose;
    /** @type {Row[]} */
    this.rows = [];
    this.tiles = new LongList(element("#sheet ul"), (row) => (row.tile ??= this.makeTile(row)));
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
    const {compare} = new Intl.Collator("en", {numeric: true});
    const pictured = rows.filter((row) => row.frame.images)
      .sort((a, b) => compare(a.frame.name, b.frame.name) || compare(a.frame.id, b.frame.id));
    this.tiles.show(pictured);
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
