// What leaves the page: a PNG, the scene with its files, or a link.

import {byId, element} from "../base/dom.js";
import {formatJson} from "../base/json-text.js";
import {zip} from "../base/zip.js";
import {stringsIn} from "../net/files.js";
import {imageOf} from "../net/frames.js";
import {createLink} from "../net/links.js";

/** @typedef {import("../scene/editor.js").Work} Work */

const DOWNLOAD_MS = 60000;
/** Such a path starts from the folder that holds project.godot. */
const PROJECT = /^res:\/+/;

/** @param {string} name */
const fileNameOf = (name) =>
  name.replace(/[^\p{L}\p{N}_-]+/gu, "-").replace(/^-|-$/g, "") || "scene";

/** @param {Blob} blob @param {string} name */
function download(blob, name) {
  const href = URL.createObjectURL(blob);
  element("a", {href, download: name}).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_MS);
}

/**
 * The work without the files that it no longer uses. A render tells which side files a model reads.
 * @param {{editor, frames}} app @returns {Promise<Work>}
 */
async function trimmed({editor, frames}) {
  const {assets: used} = await frames.render(editor.work, {width: 16, format: "jpeg"});
  const {work} = editor;
  const named = stringsIn(work.scene).filter((path) => Object.hasOwn(work.files, path));
  // A hidden model isn't read, so nothing says which side files are its own.
  const complete = named.every((path) => path in used);
  return {...work, files: complete ? used : {...work.files, ...used}};
}

/**
 * A folder for the scene, deep enough that paths with ".." stay inside the archive.
 * @param {string} root @param {string[]} paths @returns {string[]}
 */
function homeOf(root, paths) {
  const climbs = paths.map((path) => path.split(/[/\\]/).filter((part) => part === "..").length);
  return [root, ...Array(Math.max(0, ...climbs)).fill("scenes")];
}

/** @param {string[]} home @param {string} path */
function resolve(home, path) {
  return path.split(/[/\\]/).filter((part) => part && part !== ".")
    .reduce((parts, part) => part === ".." ? parts.slice(0, -1) : [...parts, part], home).join("/");
}

/** @param {{editor, frames, files}} app */
async function downloadScene(app) {
  const {name, scene: {shaders = {}, ...scene}, files} = await trimmed(app);
  const root = fileNameOf(name);
  const home = homeOf(root, Object.keys(files));
  const placeOf = (path) =>
    PROJECT.test(path) ? resolve([root], path.replace(PROJECT, "")) : resolve(home, path);
  const digests = new Map([
    ...Object.entries(files).map(([path, digest]) => [placeOf(path), digest]),
    ...Object.entries(shaders).map(([path, digest]) => [resolve([root, "shaders"], path), digest]),
  ]);
  const contents = await Promise.all(
    [...digests].map(async ([path, digest]) => [path, await app.files.read(digest)]));
  if (Object.keys(files).some((path) => PROJECT.test(path))) {
    contents.push([`${root}/project.godot`, new Blob([])]);
  }
  const text = new Blob([`${formatJson(scene)}\n`]);
  download(await zip([[resolve(home, `${root}.json`), text], ...contents]), `${root}.zip`);
}

/** @param {{editor, frames}} app */
async function downloadPicture({editor, frames}) {
  const {work, view: {tier, output}} = editor;
  const parts = [work.name, tier, ...output === "color" ? [] : [output]];
  download(imageOf(await frames.render(work, {output})), `${fileNameOf(parts.join("-"))}.png`);
}

/** navigator.clipboard needs https, and a lab's daemon is often on plain http. */
function copyLink() {
  byId("link").select();
  byId("link-copied").hidden = !document.execCommand("copy");
}

/** @param {{daemon, editor, frames, files, gallery, notices}} app */
export function mountExporter(app) {
  const {gallery, notices} = app;
  const lasting = gallery.links === "lasting";
  for (const note of document.querySelectorAll("[data-links]")) {
    note.hidden = note.dataset.links !== gallery.links;
  }
  byId("link-download").hidden = lasting;
  byId("link-download").onclick = () => notices.guard(() => downloadScene(app));
  byId("download-picture").onclick = () => notices.guard(() => downloadPicture(app));
  byId("download-scene").onclick = () => notices.guard(() => downloadScene(app));
  byId("copy-link").onclick = copyLink;
  byId("share").onclick = () => notices.guard(async () => {
    byId("link").value = await createLink(app, await trimmed(app));
    byId("link-local").hidden =
      !lasting || !["127.0.0.1", "localhost", "[::1]"].includes(location.hostname);
    byId("link-dialog").showModal();
    copyLink();
  });
}
