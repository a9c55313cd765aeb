// Which work is open, and where it came from. The address names it, so a reload finds it again.

import {randomName} from "./base/hash.js";
import {Signal} from "./base/signal.js";
import {stringsIn} from "./net/files.js";
import {followChannel, openLink} from "./net/links.js";
import {
  contentOf, keepCopy, listDrafts, loadDraft, pruneDrafts, removeDraft, saveDraft,
} from "./scene/drafts.js";
import {workOf} from "./scene/editor.js";
import {keepHistory, takeHistory} from "./scene/history.js";
import {Save, isEdited} from "./scene/saves.js";

/** @typedef {import("./scene/editor.js").Work} Work */

export const SHOWPIECE = "landfall";
const EMPTY_SCENE = {version: 1, camera: {position: [0, 6, 12], target: [0, 0, 0]}};
const SAVE_MS = 500;
const LIVE = "live-"; // starts the id of a live channel's draft

export class Session {
  /** @param {{daemon, files, editor, notices, gallery}} app */
  constructor(app) {
    this.app = app;
    /** @type {Partial<import("./scene/drafts.js").Draft>} */
    this.draft = {};
    /** The draft's content when this tab last read or wrote it. */
    this.synced = null;
    this.saved = new Signal();
    /** @type {Signal<?{running: boolean, problem?: object}>} null when no channel is followed */
    this.live = new Signal();
    app.editor.changed.listen(() => this.saveSoon());
    app.editor.viewed.listen(() => this.saveSoon());
    addEventListener("pagehide", () => this.leave());
    addEventListener("focus", () => this.catchUp());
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
      this.openDraft(draft);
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

  /** Goes back to kept work, and to its live channel if it has one. @param {string} id */
  openDraft(id) {
    this.flush();
    const kept = loadDraft(id);
    if (!kept) throw new Error("that draft is not in this browser: ask for a link from Share");
    if (id.startsWith(LIVE)) this.app.notices.guard(() => this.follow(id.slice(LIVE.length)));
    else this.open(kept);
  }

  /**
   * @param {Partial<import("./scene/drafts.js").Draft>} draft needs no more than `work`
   * @param {boolean} [undoable] whether Undo leads back to the work that was open
   */
  open({work, view, ...draft}, undoable) {
    const {editor} = this.app;
    this.flush();
    // If the address has moved on, Back still leads to the draft.
    const isReplaced = this.draft.id && location.hash.endsWith(this.draft.id.replace(LIVE, ""));
    if (isReplaced && !loadDraft(this.draft.id)?.edited) removeDraft(this.draft.id);
    this.draft = {id: randomName(), edited: false, ...draft};
    this.original = work;
    this.synced = contentOf({...draft, work});
    if (!this.draft.id.startsWith(LIVE)) {
      this.following?.abort();
      this.live.send(null);
      history.replaceState(null, "", `#draft=${this.draft.id}`);
    }
    editor.open(work, undoable, takeHistory(this.draft.id, this.synced));
    editor.setView({...view});
    this.save();
  }

  /** Shows each save of the scene that `tidepool preview` watches. @param {string} channel */
  async follow(channel) {
    const id = LIVE + channel;
    this.following?.abort();
    this.following = new AbortController();
    history.replaceState(null, "", `#${new URLSearchParams({live: channel})}`);
    const kept = loadDraft(id);
    if (kept) this.open(kept);
    await followChannel(this.app, channel, this.following.signal, (state) => {
      const {id: revision, work, view, problem} = state;
      this.live.send({running: Boolean(revision), problem});
      if (!work) return;
      if (this.draft.id !== id) this.open(loadDraft(id) ?? {id, revision, work, view});
      this.catchUp();
      if (revision !== this.draft.revision) this.takeSave(new Save(this.draft.base, work));
      Object.assign(this.draft, {revision, base: work});
      this.save();
    });
  }

  /** A save replaces only the page's edits to what was saved. @param {Save} save */
  takeSave(save) {
    const {editor, notices} = this.app;
    const {base, edited, unparsed} = this.draft;
    const hasEdits = unparsed || (base ? isEdited(editor.work, base) : edited);
    if (save.changesScene ? hasEdits : save.overwritesEditsIn(editor.work)) {
      const name = keepCopy(this.current, "before a save");
      notices.say(`The save replaced your changes. They are kept as "${name}".`);
    }
    editor.rewrite((work) => save.withFiles(work));
    this.original = save.withFiles(this.original);
    if (save.changesScene) {
      this.draft.edited = false;
      this.original = save.after;
    }
    if (save.changesScene || save.viewFields.length) editor.commit(save.withScene(editor.work));
  }

  /** @returns {import("./scene/drafts.js").Draft} */
  get current() {
    const {work, view} = this.app.editor;
    return {...this.draft, work, view};
  }

  /** The open draft as another tab has changed it, if one has. */
  get changedElsewhere() {
    const stored = this.draft.id && loadDraft(this.draft.id);
    return stored && ![this.synced, contentOf(this.current)].includes(contentOf(stored)) && stored;
  }

  /** Takes up another tab's changes, if this one has made none since. */
  catchUp() {
    const stored = this.changedElsewhere;
    if (!stored || contentOf(this.current) !== this.synced) return;
    const {work, view, ...draft} = stored;
    this.draft = draft;
    this.original = work;
    this.synced = contentOf(stored);
    this.app.editor.open(work, true);
  }

  /** @param {?string} text what the JSON view holds, if that isn't valid */
  keepUnparsed(text) {
    this.draft.unparsed = text;
    this.saveSoon();
  }

  /** Keeps all that a reload needs. */
  leave() {
    this.flush();
    if (this.draft.id) keepHistory(this.draft.id, this.synced, this.app.editor);
  }

  saveSoon() {
    this.timer ??= setTimeout(() => this.save(), SAVE_MS);
  }

  flush() {
    if (this.timer) this.save();
  }

  save() {
    this.catchUp();
    clearTimeout(this.timer);
    this.timer = null;
    if (!this.draft.id) return;
    const {editor, notices} = this.app;
    this.draft.edited ||= Boolean(this.draft.unparsed) || isEdited(editor.work, this.original);
    try {
      const rival = this.changedElsewhere;
      if (rival?.edited) {
        const name = keepCopy(rival, "other tab");
        notices.say(`Another tab changed this scene too. Its changes are kept as "${name}".`);
      }
      saveDraft(this.current);
      this.synced = contentOf(this.current);
    } catch (error) {
      notices.warn("This browser's storage is full, so a reload would lose your " +
        "changes. Download the scene, or delete some of your scenes.");
    }
    this.saved.send();
  }
}
