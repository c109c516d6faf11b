// The live controls. They report what the user did; Python checks it and sends back their values.

import { element } from "./dom.js";

/** @import {Control, OnInput} from "./payload.js" */
/** @typedef {{parts: Node[], set: (control: Control) => void}} Field */

/**
 * @param {Control} control
 * @param {OnInput} onInput
 * @returns {Field}
 */
function tickBox({ key, label }, onInput) {
  const box = element("input", { type: "checkbox" });
  box.onchange = () => onInput({ [key]: box.checked }, true);
  const set = (/** @type {Control} */ { value }) => {
    box.checked = Boolean(value);
  };
  return { parts: [element("label", { class: "sw-tick" }, box, label)], set };
}

/**
 * @param {Control} control
 * @param {OnInput} onInput
 * @returns {Field}
 */
function menu({ key, label, options }, onInput) {
  const items = options.map(([value, name]) => element("option", { value }, name));
  const select = element("select", { "aria-label": label }, ...items);
  select.onchange = () => onInput({ [key]: select.value }, true);
  const set = (/** @type {Control} */ { value }) => {
    select.value = String(value);
  };
  return { parts: [element("span", {}, label), select], set };
}

/**
 * A box to type a number in, and its slider if it has one.
 * @param {Control} control
 * @param {OnInput} onInput
 * @returns {Field}
 */
function number({ key, label, slider }, onInput) {
  const name = slider ? `${label}, typed` : label;
  const box = element("input", {
    type: "text",
    inputmode: "decimal",
    autocomplete: "off",
    "aria-label": name,
  });
  const range = element("input", { type: "range", "aria-label": label });
  let isTyping = false;
  box.oninput = () => {
    isTyping = true;
  };
  box.onblur = () => {
    isTyping = false;
  };
  box.onchange = () => {
    isTyping = false;
    onInput({ [key]: box.value }, true);
  };
  const write = (/** @type {number} */ value) => {
    range.ariaValueText = value && Math.abs(value) < 1e-4 ? value.toExponential() : String(value);
    if (!isTyping) box.value = range.ariaValueText;
  };
  const report = (/** @type {boolean} */ settled) => {
    const position = range.valueAsNumber;
    const value = slider?.logarithmic ? Number((10 ** position).toPrecision(3)) : position;
    write(value);
    onInput({ [key]: value }, settled);
  };
  range.oninput = () => report(false);
  range.onchange = () => report(true);
  const set = (/** @type {Control} */ { value, slider }) => {
    write(Number(value));
    if (!slider) return;
    Object.assign(range, { min: slider.low, max: slider.high, step: slider.step });
    range.valueAsNumber = slider.logarithmic ? Math.log10(Number(value)) : Number(value);
  };
  return { parts: [element("span", {}, label), box, ...(slider ? [range] : [])], set };
}

export class Controls {
  #main = element("div");
  #more = element("div");
  #details = element("details", {}, element("summary", {}, "More settings"), this.#more);
  element = element(
    "section",
    { class: "sw-controls", "aria-label": "Settings" },
    this.#main,
    this.#details,
  );
  /** @type {Map<string, Field & {row: HTMLElement, error: HTMLElement}>} */
  #fields = new Map();

  /** @param {OnInput} onInput */
  constructor(onInput) {
    this.onInput = onInput;
  }

  /**
   * Controls that stay are kept, not made again, so that a drag or the focus carries on.
   * @param {Control[]} controls
   * @param {(chart: string) => HTMLElement | undefined} placeInChart
   */
  show(controls, placeInChart) {
    const stale = new Map(this.#fields);
    for (const control of controls) {
      const identity = JSON.stringify([control.key, control.label, control.options]);
      const field = this.#fields.get(identity) ?? this.#make(control);
      this.#fields.set(identity, field);
      stale.delete(identity);
      const place =
        { main: this.#main, more: this.#more }[control.place] ?? placeInChart(control.place);
      if (field.row.parentElement !== place) place?.append(field.row);
      field.set(control);
      field.error.textContent = control.error;
    }
    for (const [identity, { row }] of stale) {
      row.remove();
      this.#fields.delete(identity);
    }
    this.#details.hidden = !this.#more.childElementCount;
  }

  /** @param {Control} control */
  #make(control) {
    const build =
      typeof control.value === "boolean" ? tickBox : control.options.length ? menu : number;
    const field = build(control, this.onInput);
    const error = element("span", { class: "sw-error", role: "alert" });
    return { ...field, error, row: element("div", { class: "sw-control" }, ...field.parts, error) };
  }
}
