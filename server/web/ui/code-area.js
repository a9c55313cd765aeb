// A text area with line numbers, and marks on the lines that are at fault.

import {element} from "../base/dom.js";

export class CodeArea {
  /** @param {HTMLTextAreaElement} area inside an element of the class `code` */
  constructor(area) {
    this.area = area;
    this.numbers = element("pre");
    this.marks = element("div");
    const gutter = element("div", {class: "gutter", "aria-hidden": true}, this.marks, this.numbers);
    area.before(gutter);
    area.addEventListener("scroll", () => (gutter.scrollTop = area.scrollTop));
  }

  /** Replaces the text, and stays where it was scrolled to. @param {string} text */
  write(text) {
    const {scrollTop} = this.area;
    Object.assign(this.area, {value: text, scrollTop});
  }

  /** @param {number[]} badLines */
  number(badLines) {
    this.numbers.textContent = this.area.value.split("\n").map((_, i) => i + 1).join("\n");
    if (this.marked === badLines.join()) return;
    this.marked = badLines.join();
    this.marks.replaceChildren(...[...new Set(badLines)].map((line) => {
      const mark = element("div", {class: "bad-line", "data-line": line});
      mark.style.setProperty("--bad-line", line);
      return mark;
    }));
  }

  /** @param {number} line */
  scrollTo(line) {
    const height = parseFloat(getComputedStyle(this.area).lineHeight);
    this.area.scrollTop = line * height - this.area.clientHeight / 3;
  }

  /** Puts the caret at a line's end. @param {number} line */
  goTo(line) {
    const end = this.area.value.split("\n", line).join("\n").length;
    this.area.focus();
    this.area.setSelectionRange(end, end);
    this.scrollTo(line);
  }
}
