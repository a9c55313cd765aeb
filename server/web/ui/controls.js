// The inspector's control for each kind of field.

import {element, iconButton, onDrag, setOptions} from "../base/dom.js";
import {clamp, precise} from "../base/vector.js";

/** @typedef {import("../scene/schema.js").Field} Field */
/**
 * @typedef {object} Binding
 * @property {string} label
 * @property {(value: *) => void} set undefined resets the field
 * @property {() => string[]} paths the files, and the library's, that the field could take
 * @property {() => void} edit opens the shader of the field's owner
 * @property {() => boolean} hasShader whether the owner has one
 * @property {() => void} browse asks for a file for this field
 */
/** @typedef {{nodes: Node[], show: (value: *) => void}} Control */

const WIDEST_SLIDER = 360;
const SLIDER_REACH = 4;
const SLIDER_HEADROOM = 1.5;
const SLIDER_STEPS = 200;
const SCRUB_PER_PX = {rotation: 0.5, size: 0.05, other: 0.01};
const GROWTH_PER_PX = 0.01; // of a scale, which may be of any size
const OPAQUE = 255;
const SHUFFLED_SEEDS = 10000;
/** What a sampler takes besides a picture or a target. */
const GENERATED = {
  "a colour…": "#ffffff",
  "noise…": {noise: true},
  "a gradient…": {gradient: ["#000000", "#ffffff"]},
  "the object's texture": {from: "texture"},
};

/** Leaves alone what is being typed, since "1." must not become "1". */
function showIn(input, value) {
  if (!input.typing) input.value = value ?? "";
}

/** An input that calls `accept` as it is typed in, and shows the scene's value again afterwards. */
function typed(tag, attributes, accept) {
  const input = element(tag, {spellcheck: "false", autocomplete: "off", ...attributes});
  input.oninput = () => {
    input.typing = true;
    accept(input);
    input.typing = false;
  };
  return input;
}

/** @param {string} label @param {Field} field @param {(value: number) => void} accept */
function numberInput(label, {range}, accept) {
  const step = range.type === "integer" ? 1 : "any";
  return typed("input", {type: "number", step, placeholder: "auto", "aria-label": label},
    ({valueAsNumber}) => Number.isFinite(valueAsNumber) && accept(valueAsNumber));
}

/**
 * The schema's limits are there to stop absurd input. A slider spans what is useful: a few times
 * the default, or a uniform's `hint_range`. The number beside it takes the rest.
 * @param {Field} field @param {number} value
 */
function sliderRange({range: {minimum, maximum, type}, fallback, slider}, value) {
  const stepFor = (span) =>
    type === "integer" ? 1 : 10 ** Math.floor(Math.log10(span / SLIDER_STEPS * 2));
  if (slider) return {...slider, step: slider.step || stepFor(slider.max - slider.min)};
  const usual = Math.abs(fallback) || (maximum - minimum > WIDEST_SLIDER ? 2.5 : maximum);
  const reach = maximum - minimum <= 2 ? Infinity :
    Math.max(usual * SLIDER_REACH, Math.abs(value) * SLIDER_HEADROOM);
  const max = Math.min(maximum, reach);
  const step = stepFor(max);
  return {min: Math.ceil(Math.max(minimum, -reach) / step) * step, max, step};
}

/** @type {Object<string, (field: Field, binding: Binding) => Control>} */
export const CONTROLS = {
  boolean(field, {label, set}) {
    const input = element("input", {type: "checkbox", role: "switch", "aria-label": label,
      onchange: () => set(input.checked)});
    return {nodes: [input], show: (value) => (input.checked = Boolean(value))};
  },

  number(field, {label, set}) {
    const slider = typed("input", {type: "range", "aria-label": label},
      () => set(slider.valueAsNumber));
    const input = numberInput(label, field, set);
    return {
      nodes: [slider, input],
      show(value) {
        if (!slider.typing) Object.assign(slider, sliderRange(field, Number(value) || 0));
        showIn(slider, value ?? slider.min);
        showIn(input, value);
      },
    };
  },

  seed(field, {label, set}) {
    const input = numberInput(label, field, set);
    const shuffle = () => set(Math.floor(Math.random() * SHUFFLED_SEEDS));
    return {
      nodes: [element("button", {onclick: shuffle}, "Shuffle"), input],
      show: (value) => showIn(input, value),
    };
  },

  vector(field, {label, set}) {
    const whole = field.range.type === "integer";
    const rate = whole ? 2 : SCRUB_PER_PX[field.name] ?? SCRUB_PER_PX.other;
    let shown = [];
    // Proportions come from before the edit, since typing 0.5 passes through 0.
    let proportions = [];
    const isLinked = () => link && link.ariaPressed === "true";
    const link = field.uniform && iconButton("link", `Keep the proportions of ${label}`, () => {
      link.ariaPressed = !isLinked();
      proportions = shown;
    });
    if (link) link.ariaPressed = false;
    const setPart = (index, part) => set(shown.map((old, i) => {
      if (i === index) return part;
      if (isLinked() && proportions[index]) {
        return precise(proportions[i] * part / proportions[index]);
      }
      return old ?? (field.range.minimum > 0 ? part : 0);
    }));
    const axes = field.axes ?? (field.count === 3 ? "XYZ" : whole ? "WH" : "↔↕");
    const parts = [...axes].map((axis, index) => {
      const input = numberInput(`${label} ${axis}`, field, (part) => setPart(index, part));
      const grip = element("span", {class: `axis-${axis}`, title: "Drag to change"}, axis);
      input.onfocus = () => (proportions = shown);
      onDrag(grip, (down) => {
        const start = Number(shown[index]) || 0;
        proportions = shown;
        return {
          move(event) {
            const pixels = event.clientX - down.clientX;
            const part = field.name === "scale" && start ?
              precise(start * Math.exp(pixels * GROWTH_PER_PX)) :
              Number((start + pixels * rate).toFixed(whole ? 0 : 3));
            setPart(index, clamp(part, field.range.minimum, field.range.maximum));
          },
        };
      });
      return {input, node: element("div", {class: "part"}, grip, input)};
    });
    return {
      nodes: [...parts.map(({node}) => node), link],
      show(value) {
        shown = parts.map((_, i) => Array.isArray(value) ? value[i] : value);
        parts.forEach(({input}, i) => showIn(input, shown[i]));
      },
    };
  },

  color(field, {label, set}) {
    const mixed = () => set(picker.value + (alpha.valueAsNumber === OPAQUE ? "" :
      alpha.valueAsNumber.toString(16).padStart(2, "0")));
    const picker = typed("input", {type: "color", "aria-label": label}, mixed);
    const alpha = typed("input",
      {type: "range", max: OPAQUE, title: "Opacity", "aria-label": `${label} opacity`}, mixed);
    const text = typed("input", {class: "hex", placeholder: "auto", "aria-label": `${label} hex`},
      ({value}) => {
        const [, digits] = /^\s*#?([0-9a-f]{6}|[0-9a-f]{8})\s*$/i.exec(value) ?? [];
        if (digits) set(`#${digits.toLowerCase()}`);
      });
    return {
      nodes: field.opaque ? [picker, text] : [picker, text, alpha],
      show(value) {
        const [, rgb = "#000000", opacity = "ff"] =
          /^(#[0-9a-f]{6})([0-9a-f]{2})?$/i.exec(value) ?? [];
        showIn(picker, rgb);
        showIn(alpha, parseInt(opacity, 16));
        showIn(text, value);
        alpha.style.setProperty("--color", rgb);
      },
    };
  },

  choice(field, {label, set}) {
    const select = element("select",
      {"aria-label": label, onchange: () => set(select.value || undefined)});
    const names = [...field.fallback ? [] : [""], ...field.choices];
    const options = names.map((name) => [name, name || "auto"]);
    return {nodes: [select], show: (value) => setOptions(select, options, value ?? "")};
  },

  text(field, {label, set}) {
    const long = field.name === "description";
    const input = typed(long ? "textarea" : "input", {"aria-label": label, class: field.name},
      ({value}) => set(value || undefined));
    return {nodes: [input], show: (value) => showIn(input, value)};
  },

  path(field, {label, set, paths, browse}) {
    const select = element("select",
      {"aria-label": label, onchange: () => set(select.value || undefined)});
    return {
      nodes: [select, iconButton("upload", `Choose a file for ${label}`, browse)],
      show(value = "") {
        const names = [...new Set(["", String(value), ...paths()])];
        setOptions(select, names.map((name) => [name, name || "none"]), value);
      },
    };
  },

  /** A shader's text has a tab of its own. */
  source(field, {edit, hasShader}) {
    const button = element("button", {onclick: edit});
    const show = () => (button.textContent = hasShader() ? "Edit the shader" : "Write a shader");
    return {nodes: [button], show};
  },

  sampler(field, {label, set, paths, browse}) {
    const select = element("select", {"aria-label": label, onchange: ({target: {value}}) =>
      set(Object.hasOwn(GENERATED, value) ? GENERATED[value] : value || undefined)});
    return {
      nodes: [select, iconButton("upload", `Choose a file for ${label}`, browse)],
      show(value = "") {
        const names = [...new Set(["", String(value), ...paths(), ...Object.keys(GENERATED)])];
        setOptions(select, names.map((name) => [name, name || "default"]), value);
      },
    };
  },

  /** Anything, such as a matrix, as JSON. Text that is no JSON yet changes nothing. */
  value(field, {label, set}) {
    const input = typed("input", {"aria-label": label, placeholder: "JSON"}, ({value}) => {
      let parsed;
      try {
        parsed = value.trim() ? JSON.parse(value) : undefined;
      } catch (error) {
        input.setCustomValidity(error.message);
        return;
      }
      set(parsed);
    });
    return {
      nodes: [input],
      show(value) {
        input.setCustomValidity("");
        showIn(input, JSON.stringify(value));
      },
    };
  },

  /** A plain list of numbers or names, typed with commas. */
  json(field, {label, set}) {
    const input = typed("input", {"aria-label": label, placeholder: "a, b, c"}, ({value}) => {
      const words = value.split(",").map((word) => word.trim()).filter(Boolean);
      set(words.length ? words.map((word) => isNaN(word) ? word : Number(word)) : undefined);
    });
    return {nodes: [input], show: (value) => showIn(input, [value].flat().join(", "))};
  },
};
