/* What the report's scripts share: the data, and ways to find and make elements. */
/* exported element, make, press, count, results, imageAddress, readableCopy, thumbnail,
   showCommand */
"use strict";

/**
 * @typedef {{x: number, y: number, width: number, height: number}} Rectangle
 * @typedef {Record<string, any>} Frame One of the `frames` of results.json.
 */

/** @type {(selector: string) => HTMLElement} */
const element = (selector) => document.querySelector(selector);

const {results, images: embeddedImages} = JSON.parse(element("#data").textContent);

/**
 * @param {string} tag
 * @param {object} properties
 * @param {...(Node|string)} children
 * @returns {HTMLElement}
 */
function make(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** @type {(button: HTMLElement, pressed: boolean) => void} */
const press = (button, pressed) => button.setAttribute("aria-pressed", String(pressed));

/** @type {(amount: number, noun: string) => string} */
const count = (amount, noun) => `${amount.toLocaleString("en")} ${noun}${amount === 1 ? "" : "s"}`;

/** @type {(base64: string) => string} */
const pngAddress = (base64) => `data:image/png;base64,${base64}`;

/**
 * An image is in the page, or else lies beside it.
 * @param {string} path
 */
function imageAddress(path) {
  if (Object.hasOwn(embeddedImages, path)) return pngAddress(embeddedImages[path]);
  return "./" + path.split("/").map(encodeURIComponent).join("/");
}

/**
 * A page opened as a file may not read a linked image's pixels, so a script beside it has a copy.
 * @param {HTMLImageElement} image
 * @returns {Promise<?HTMLImageElement>} Null if the script is not there.
 */
async function readableCopy(image) {
  const script = make("script", {src: `${image.src}.js`});
  await new Promise((done) => {
    script.onload = script.onerror = done;
    document.head.append(script);
  });
  script.remove();
  if (!script.png) return null;
  const copy = make("img", {src: pngAddress(script.png)});
  await copy.decode();
  return copy;
}

/** @type {(frame: Frame) => HTMLElement} For a frame that has images. */
const thumbnail = ({images}) =>
  make("img", {alt: "", decoding: "async", src: imageAddress(images.actual ?? images.golden)});

/** @type {(word: string) => string} */
const shellQuote = (word) =>
  /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;

/**
 * Shows the command that approves some frames, with a button to copy it.
 * @param {HTMLElement} box
 * @param {Frame[]} frames
 * @param {string} [option] That stands for just these frames.
 */
function showCommand(box, frames, option) {
  const [code, button] = box.children;
  const names = frames.map((frame) => shellQuote(frame.id));
  if (names.some((name) => /^'?-/.test(name))) names.unshift("--");
  box.hidden = frames.length === 0;
  code.textContent = `${results.approve} ${option ?? names.join(" ")}`;
  button.textContent = "Copy";
  // The clipboard API is closed to plain HTTP and to sandboxed frames, where CI systems put pages.
  button.onclick = () => {
    getSelection().selectAllChildren(code);
    button.textContent = document.execCommand("copy") ? "Copied" : "Press Ctrl+C";
  };
}
