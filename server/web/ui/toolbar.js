// The top bar: the scene's name, history, and what the picture is rendered with.

import {byId, element, setOptions, titleOf} from "../base/dom.js";

const DEFAULT_TIER = "high";

/** A menu closes on a choice, on Escape, and on a click elsewhere. */
function mountMenus() {
  const closeAll = (kept) => document.querySelectorAll("details.menu[open]")
    .forEach((menu) => (menu.open = menu === kept));
  addEventListener("click", ({target}) => closeAll(target.closest("summary")?.parentNode));
  addEventListener("keydown", ({key}) => key === "Escape" && closeAll());
}

/** @param {{editor, frames, tiers, devices}} app */
function mountView({editor, frames, tiers, devices}) {
  let outputs = ["color"];
  let costMaps = {};
  let [answering] = devices;
  let drawn = "";
  const tierNames = () => [...new Set([...tiers, ...editor.items("/tiers")]
    .map((tier) => tier?.name).filter((name) => typeof name === "string"))];

  const draw = () => {
    const {tier, rival, device, output} = editor.view;
    const names = tierNames();
    const state = JSON.stringify([editor.view, names, outputs, costMaps, answering]);
    if (state === drawn) return;
    drawn = state;
    // A draft or a link may name what this daemon, or this scene, no longer has.
    const lost = !names.includes(tier) || rival && !names.includes(rival);
    if (lost) editor.setView({tier: DEFAULT_TIER, rival: ""});
    else if (device && !devices.includes(device)) editor.setView({device: ""});
    else drawControls(names, {tier, rival, device, output});
  };

  const drawControls = (names, {tier, rival, device, output}) => {
    const group = byId("tiers");
    if (names.join() !== [...group.children].map((button) => button.value).join()) {
      group.replaceChildren(...names.map((name) => element("button", {
        value: name,
        title: tiers.find((each) => each.name === name)?.description,
        onclick: () => editor.setView({
          tier: name, rival: editor.view.rival === name ? editor.view.tier : editor.view.rival,
        }),
      }, name)));
    }
    for (const button of group.children) button.setAttribute("aria-pressed", button.value === tier);
    setOptions(byId("rival"),
      [["", "off"], ...names.filter((name) => name !== tier).map((name) => [name, name])], rival);
    setOptions(byId("device"), devices.map((id) => [id, id]), device || answering);
    setOptions(byId("output"),
      [...new Set([...outputs, ...Object.keys(costMaps), output])]
        .map((name) => [name, costMaps[name] ? `${costMaps[name]} cost` : titleOf(name)]),
      output);
  };

  for (const key of ["rival", "device", "output"]) {
    byId(key).onchange = ({target}) => editor.setView({[key]: target.value});
  }
  editor.viewed.listen(draw);
  editor.onContent(draw);
  // An edit can take away the target that is being viewed, as removing the water does its slice.
  frames.judged.listen((problem) => {
    if (problem?.detail.startsWith("unknown output")) editor.setView({output: "color"});
  });
  frames.shown.listen(({records}) => {
    answering = records[0].device.id;
    outputs = records[0].outputs.filter((name) => records.at(-1).outputs.includes(name));
    costMaps = Object.fromEntries(Object.entries(records[0].cost_maps)
      .filter(([name]) => name in records.at(-1).cost_maps));
    draw();
  });
}

/** The command's own daemon ends with it, and then no channel is left to say so. */
function mountLiveBadge({daemon, session}) {
  const badge = byId("live");
  let live = null;
  const draw = () => {
    const running = live?.running && !daemon.isAway;
    const text = running ? "Live" : "Not watching";
    badge.hidden = !live;
    badge.classList.toggle("stopped", !running);
    if (badge.textContent !== text) badge.textContent = text;
  };
  session.live.listen((state) => draw(live = state));
  daemon.waiting.listen(draw);
}

/** @param {{daemon, editor, frames, session, tiers, devices}} app */
export function mountToolbar(app) {
  const {editor} = app;
  const name = byId("name");
  name.onchange = () => editor.commit({...editor.work, name: name.value.trim() || "untitled"});
  byId("undo").onclick = () => editor.undo();
  byId("redo").onclick = () => editor.redo();
  byId("help").onclick = () => byId("help-dialog").showModal();
  editor.onContent(() => {
    name.value = editor.work.name;
    document.title = `${editor.work.name} · tidepool`;
    byId("undo").disabled = !editor.past.length;
    byId("redo").disabled = !editor.future.length;
  });
  mountLiveBadge(app);
  mountMenus();
  mountView(app);
}
