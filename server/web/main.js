// Puts the page together. base/ knows nothing of tidepool, scene/ holds the work being edited,
// net/ talks to the daemon, and each file of ui/ runs one part of index.html.

import {loadIcons} from "./base/dom.js";
import {Daemon} from "./net/daemon.js";
import {Files} from "./net/files.js";
import {Frames} from "./net/frames.js";
import {Picker} from "./net/picker.js";
import {Editor} from "./scene/editor.js";
import {Parameters} from "./scene/parameters.js";
import {Schema} from "./scene/schema.js";
import {Session} from "./session.js";
import {mountAddMenu} from "./ui/add-menu.js";
import {Brush} from "./ui/brush.js";
import {mountExporter} from "./ui/exporter.js";
import {Gallery} from "./ui/gallery.js";
import {Gestures} from "./ui/gestures.js";
import {Gizmo} from "./ui/gizmo.js";
import {GraphView} from "./ui/graph-view.js";
import {Importer} from "./ui/importer.js";
import {Inspector} from "./ui/inspector.js";
import {JsonView} from "./ui/json-view.js";
import {mountLegend} from "./ui/legend.js";
import {Notices} from "./ui/notices.js";
import {mountOutliner} from "./ui/outliner.js";
import {Problems} from "./ui/problems.js";
import {mountRemarks} from "./ui/remarks.js";
import {Rig} from "./ui/rig.js";
import {ShaderView} from "./ui/shader-view.js";
import {mountShortcuts} from "./ui/shortcuts.js";
import {Tabs} from "./ui/tabs.js";
import {Timeline} from "./ui/timeline.js";
import {mountTimings} from "./ui/timings.js";
import {mountToolbar} from "./ui/toolbar.js";
import {mountViewport} from "./ui/viewport.js";

const notices = new Notices();
const daemon = new Daemon((refused) => notices.askForToken(refused));

/** Every part, by name. Each takes those made before it. */
const app = {notices, daemon, editor: new Editor()};
window.app = app; // for the browser's console, and for tests

async function start() {
  daemon.waiting.listen((reason) => notices.showWaiting(reason));
  const [gallery] = await Promise.all([daemon.json("v1/gallery"), loadIcons()]);
  const [schema, {tiers}, machines] =
    await Promise.all([daemon.json("v1/schema"), daemon.json("v1/tiers"), daemon.findMachines()]);
  const devices = [...new Set(machines.flatMap((machine) => machine.devices.map(({id}) => id)))];
  Object.assign(app, {gallery, tiers, devices, schema: new Schema(schema)});
  app.files = new Files(daemon, gallery.files);
  app.frames = new Frames(app);
  app.picker = new Picker(app);
  app.parameters = new Parameters(app);
  app.session = new Session(app);
  app.problems = new Problems(app);
  app.rig = new Rig(app);
  app.brush = new Brush(app);
  app.gestures = new Gestures(app);
  app.gizmo = new Gizmo(app);
  app.timeline = new Timeline(app);
  app.importer = new Importer(app);
  app.tabs = new Tabs();
  app.shaderView = new ShaderView(app);
  app.inspector = new Inspector(app);
  app.jsonView = new JsonView(app);
  app.graphView = new GraphView(app);
  for (const mount of [mountViewport, mountTimings, mountOutliner, mountAddMenu, mountToolbar,
    mountRemarks, mountLegend, mountExporter, mountShortcuts]) {
    mount(app);
  }
  app.thumbnails = new Gallery(app);
  await app.session.start();
}

notices.guard(start);
