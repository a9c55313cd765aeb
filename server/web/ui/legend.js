// The scale of the picture, while that is overdraw or a map of cost.

import {byId, element} from "../base/dom.js";

function captionOf({title, unit, loops}) {
  if (!title) return "Times that each pixel is shaded";
  return `Modelled ${unit} a pixel on ${title}${loops ? ", with loops counted once" : ""}`;
}

/** @param {{frames}} app */
export function mountLegend({frames}) {
  const box = byId("heat-legend");
  frames.shown.listen(({records: [{legend}]}) => {
    box.hidden = !legend;
    if (!legend) return;
    const ramp = element("div", {class: "ramp"});
    ramp.style.background = `linear-gradient(90deg, ${legend.colors.join()})`;
    const marks = ["0", `mean ${legend.mean}, most ${legend.most}`, `${legend.hottest}+`];
    box.replaceChildren(captionOf(legend), ramp,
      element("div", {class: "ends"}, ...marks.map((text) => element("span", {}, text))));
  });
}
