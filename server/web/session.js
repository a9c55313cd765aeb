// Which work is open, and where it came from. The address names it, so a reload finds it again.

import {randomName} from "./base/hash.js";
import {withValue} from "./base/pointer.js";
import {Signal} from "./base/signal.js";
import {stringsIn} from "./net/files.js";
import {followChannel, openLink} from "./net/links.js";
import {listDrafts, loadDraft, pruneDrafts, removeDraft, saveDraft} from "./scene/drafts.js";
import {workOf} from "./scene/editor.js";

/** @typedef {import("./scene/editor.js").Work} Work */

export const SHOWPIECE = "island";
const EMPTY_SCENE = {version: 1, camera: {position: [0, 6, 12], target: [0, 0, 0]}};
const SAVE_MS = 500;

const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);
const substance = ({name, scene}) => [name, {...scene, camera: undefined, time: undefined}];

export class Session {
  /** @param {{daemon, files, editor, notices, gallery}} app */
  constructor(app) {
    this.app = app;
    /** @type {Partial<import("./scene/drafts.js").Draft>} */
    this.draft = {};
    this.saved = new Signal();
    /** @type {Signal<?{running: boolean, problem?: object}>} null when no channel is followed */
    this.live = new Signal();
    app.editor.changed.listen(() => this.saveSoon());
    app.editor.viewed.listen(() => this.saveSoon());
    addEventListener("pagehide", () => this.flush());
    addEventListener("hashchange", () => this.start());
  }

  /** Opens what the address names, or else the showpiece. */
  async start() {
    const {gallery, notices, files} = this.app;
    const address = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
    this.flush();
    const opened = await notices.guard(() => this.openAddress(address));
    if (!opened && !this.draft.id) {
      await this.openGallery(SHOWPIECE in gallery.scenes ? SHOWPIECE : "");
    }
    pruneDrafts();
    await files.tidy(new Set(listDrafts().flatMap(({work}) => stringsIn(work))));
  }

  /** @param {Object<string, string>} address @returns {Promise<boolean>} */
  async openAddress({draft, link, at, live, scene}) {
    if (link) {
      const {work, view} = await openLink(this.app, link, at);
      this.open({work, view: {...view, device: ""}});
    } else if (live) {
      this.app.notices.guard(() => this.follow(live));
    } else if (draft) {
      const kept = loadDraft(draft);
      if (!kept) throw new Error("that draft is in another browser: ask for a link from Share");
      this.open(kept);
    } else if (scene) {
      await this.openGallery(scene);
    }
    return Boolean(link || live || draft || scene);
  }

  /** A gallery scene, with its files uploaded. @param {string} name @returns {Promise<Work>} */
  async galleryWork(name) {
    const {gallery, files} = this.app;
    const scene = name ? gallery.scenes[name] : EMPTY_SCENE;
    if (!scene) throw new Error(`the gallery has no scene "${name}"`);
    const paths = stringsIn(scene).filter((path) => Object.hasOwn(gallery.files, path));
    await Promise.all(paths.map((path) => files.offer(gallery.files[path])));
    return workOf(name || "untitled", scene,
      Object.fromEntries(paths.map((path) => [path, gallery.files[path]])));
  }

  /** @param {string} name "" is an empty scene */
  async openGallery(name) {
    this.open({work: await this.galleryWork(name)});
  }

  /** @param {Partial<import("./scene/drafts.js").Draft>} draft needs no more than `work` */
  open({work, view, ...draft}) {
    const {editor} = this.app;
    this.flush();
    if (this.draft.id && !this.draft.edited) removeDraft(this.draft.id);
    this.draft = {id: randomName(), edited: false, ...draft};
    this.original = work;
    if (!this.draft.id.startsWith("live-")) {
      this.following?.abort();
      this.live.send(null);
      history.replaceState(null, "", `#draft=${this.draft.id}`);
    }
    editor.open(work);
    editor.setView({...view, output: "color"});
    this.save();
  }

  /** Shows each save of the scene that `tidepool preview` watches. @param {string} channel */
  async follow(channel) {
    const {editor} = this.app;
    const id = `live-${channel}`;
    let file = null;
    this.following?.abort();
    this.following = new AbortController();
    await followChannel(this.app, channel, this.following.signal, (state) => {
      const {id: revision, work, view, problem} = state;
      this.live.send({running: Boolean(revision), problem});
      if (!work || file && revision === this.draft.revision) return;
      if (file) {
        // The camera and the time stay where the page put them, unless the save changed them.
        const scene = ["camera", "time"].filter((key) => same(work.scene[key], file[key]))
          .reduce((merged, key) => withValue(merged, `/${key}`, editor.scene[key]), work.scene);
        this.draft = {id, revision, edited: false};
        this.original = work;
        editor.commit({...work, scene});
      } else {
        const kept = loadDraft(id);
        this.open(kept?.revision === revision ? kept : {id, revision, work, view});
      }
      file = work.scene;
    });
  }

  /** @param {?string} text what the JSON view holds, if that isn't valid */
  keepUnparsed(text) {
    this.draft.unparsed = text;
    this.saveSoon();
  }

  saveSoon() {
    this.timer ??= setTimeout(() => this.save(), SAVE_MS);
  }

  /** Saves only what has changed, so that an idle tab never overwrites another's work. */
  flush() {
    if (this.timer) this.save();
  }

  save() {
    clearTimeout(this.timer);
    this.timer = null;
    if (!this.draft.id) return;
    const {work, view} = this.app.editor;
    this.draft.edited ||= Boolean(this.draft.unparsed) ||
      !same(substance(work), substance(this.original));
    try {
      saveDraft({...this.draft, work, view});
    } catch (error) {
      this.app.notices.warn("This browser's storage is full, so a reload would lose your " +
        "changes. Download the scene, or delete some of your scenes.");
    }
    this.saved.send();
  }
}
