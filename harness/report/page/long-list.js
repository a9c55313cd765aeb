/* A list or a grid that holds only the items near the view, so thousands cost what a few do. */
/* exported LongList */
"use strict";

/** Lines above and below the view. The list is rebuilt once half of them have scrolled by. */
const SPARE_LINES = 6;

/** @template Item */
class LongList {
  /**
   * @param {HTMLElement} list Inside the element that scrolls. Its --pitch is a line's height.
   * @param {(item: Item) => HTMLElement} elementOf
   */
  constructor(list, elementOf) {
    Object.assign(this, {list, elementOf, scroller: list.parentElement, items: [], first: 0});
    this.pitch = parseFloat(getComputedStyle(list).getPropertyValue("--pitch"));
    this.scroller.addEventListener("scroll", () => {
      if (Math.abs(this.firstWanted - this.first) > SPARE_LINES / 2) this.fill();
    });
    addEventListener("resize", () => this.fill());
  }

  get firstWanted() {
    return Math.floor(this.scroller.scrollTop / this.pitch) - SPARE_LINES;
  }

  /** @param {Item[]} items */
  show(items) {
    this.items = items;
    this.fill();
  }

  /** Scrolls a list of one column as little as will show an item. @param {Item} item */
  reveal(item) {
    const top = this.items.indexOf(item) * this.pitch;
    const {scroller} = this;
    if (top < 0) return;
    scroller.scrollTop =
      Math.min(top, Math.max(scroller.scrollTop, top + this.pitch - scroller.clientHeight));
    this.fill();
  }

  fill() {
    const {list, pitch} = this;
    const columns = getComputedStyle(list).gridTemplateColumns.split(" ").length;
    list.style.height = `${Math.ceil(this.items.length / columns) * pitch}px`;
    // Padding that is left over from a longer list would hold the scroll position.
    list.style.paddingTop = "0";
    this.first = this.firstWanted;
    const start = Math.max(this.first, 0);
    const end = this.first + 2 * SPARE_LINES + Math.ceil(innerHeight / pitch);
    list.style.paddingTop = `${start * pitch}px`;
    const wanted = this.items.slice(start * columns, end * columns).map(this.elementOf);
    // What stays is not moved, so that it keeps the focus.
    for (const child of [...list.children]) if (!wanted.includes(child)) child.remove();
    wanted.forEach((child, index) => {
      if (list.children[index] !== child) list.insertBefore(child, list.children[index]);
    });
  }
}
