// The strip of thumbnails: the artist's own scenes, and the gallery's.

import {byId, element, icon, iconButton, titleOf} from "../base/dom.js";
import {sha256} from "../base/hash.js";
import {imageOf} from "../net/frames.js";
import {listDrafts, removeDraft} from "../scene/drafts.js";
import {SHOWPIECE} from "../session.js";

const THUMBNAIL = {width: 256, height: 144, format: "jpeg"};

/** @param {string} label @param {string} [title] @param {() => void} onclick */
function card(label, title, onclick) {
  const picture = element("img", {alt: "", draggable: "false"});
  const node = element("div", {class: "card"},
    element("button", {title, onclick}, picture, element("span", {}, label)));
  return {node, picture};
}

/** @param {HTMLImageElement} picture @param {Blob} blob */
function showIn(picture, blob) {
  URL.revokeObjectURL(picture.src);
  picture.src = URL.createObjectURL(blob);
}

export class Gallery {
  /** @param {{gallery, session, frames, files, editor, notices}} app */
  constructor(app) {
    Object.assign(this, app);
    this.drafts = new Map();
    const scenes = Object.entries(this.gallery.scenes)
      .sort(([a], [b]) => (b === SHOWPIECE) - (a === SHOWPIECE));
    this.waiting = scenes.map(([name, scene]) => {
      const {node, picture} = card(titleOf(name), scene.description,
        () => this.notices.guard(() => this.session.openGallery(name)));
      node.dataset.scene = name;
      byId("examples").append(node);
      return {name, scene, picture};
    });
    byId("examples").append(element("div", {class: "card blank"},
      element("button", {id: "new-scene", onclick: () => this.session.openGallery("")},
        icon("plus"), element("span", {}, "Empty scene"))));
    this.session.saved.listen(() => this.listDrafts());
    addEventListener("storage", () => this.listDrafts());
    this.frames.rested.listen((rested) => {
      this.idle = rested;
      if (rested) this.notices.guard(() => this.fillIn());
    });
    this.frames.shown.listen(({draft}) => {
      if (!draft && this.editor.view.output === "color") this.photograph();
    });
    // Most mice have no wheel for sideways.
    byId("gallery").addEventListener("wheel",
      ({deltaY}) => byId("gallery").scrollBy(deltaY, 0), {passive: true});
  }

  /** Renders thumbnails one at a time, and only while the picture needs nothing. */
  async fillIn() {
    if (this.filling) return;
    this.filling = true;
    while (this.idle && this.waiting.length) {
      const {name, scene, picture} = this.waiting.shift();
      const key = await sha256(new Blob([JSON.stringify([scene, this.gallery.version])]));
      const blob = await this.files.recall(key) ?? await this.renderThumbnail(name, key);
      if (blob) showIn(picture, blob);
    }
    this.filling = false;
  }

  /** A device that can't render one leaves its card plain. @returns {Promise<?Blob>} */
  async renderThumbnail(name, key) {
    try {
      // The showpiece has compiled the default tier's shaders already.
      const work = await this.session.galleryWork(name);
      const record = await this.frames.render(work, {...THUMBNAIL, tier: "high"});
      return await this.files.keep(key, imageOf(record));
    } catch (error) {
      if (!error.problem) throw error;
      return null;
    }
  }

  /** Keeps the picture on screen as the open draft's thumbnail. */
  photograph() {
    const {id} = this.session.draft;
    const {width, height} = THUMBNAIL;
    const canvas = element("canvas", {width, height});
    canvas.getContext("2d").drawImage(byId("frame"), 0, 0, width, height);
    canvas.toBlob(async (blob) => {
      await this.files.keep(id, blob);
      if (this.drafts.has(id)) showIn(this.drafts.get(id).picture, blob);
    }, "image/jpeg");
  }

  /** @param {import("../scene/drafts.js").Draft} draft */
  draftCard({id, work}) {
    const made = card(work.name, "Your scene, kept in this browser",
      () => this.notices.guard(() => this.session.openDraft(id)));
    made.node.append(iconButton("trash", `Delete ${work.name}`, () => {
      if (!confirm(`Delete "${work.name}" from this browser?`)) return;
      removeDraft(id);
      this.listDrafts();
    }));
    this.files.recall(id).then((blob) => blob && showIn(made.picture, blob));
    return made;
  }

  listDrafts() {
    const drafts = listDrafts().filter(({edited}) => edited);
    const open = this.session.draft.id;
    const state = JSON.stringify([open, drafts.map(({id, work}) => [id, work.name]).sort()]);
    if (state === this.listed) return;
    this.listed = state;
    this.drafts.forEach(({picture}) => URL.revokeObjectURL(picture.src));
    this.drafts = new Map(drafts.map((draft) => [draft.id, this.draftCard(draft)]));
    this.drafts.get(open)?.node.setAttribute("aria-current", true);
    byId("drafts").replaceChildren(...[...this.drafts.values()].map(({node}) => node));
  }
}
