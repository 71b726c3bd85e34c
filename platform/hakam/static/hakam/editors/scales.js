// A rating: one of the labels, or a number between the first and the last.

import { make, rightward } from "../dom.js";
import * as labels from "./labels.js";

export { accept, empty, keys, onText, part, settle } from "./labels.js";

/** @param {Layer} layer */
export const paletted = (layer) => !layer.options.includes("numeric");

/** @param {Surroundings} surroundings @returns {Editor} */
export function create(surroundings) {
  const { host, layer, change } = surroundings;
  const plain = labels.create(surroundings);
  if (paletted(layer)) return { ...plain, here: () => ({ ...plain.here(), advice: gettext("Choose a rating.") }) };
  const [first, last] = [layer.labels[0], layer.labels[layer.labels.length - 1]];
  const [min, max] = [first, last].map(({ name }) => Number(name.replace(",", ".")));
  const step = 10 ** Math.floor(Math.log10((max - min) / 20));
  const bounds = { min: `${min}`, max: `${max}`, "aria-label": layer.name };
  const [slider, box] = [make("input", { ...bounds, type: "range", step: `${step}`, tabindex: "-1" }), make("input", { ...bounds, type: "number", step: "any" })];
  const [low, high] = [first, last].map(({ name, description }) => make("bdi", { class: "quiet" }, `${name} ${description}`));
  host.after(make("div", { class: "row scale" }, low, slider, high, box));
  /** @param {number} number */
  const set = (number) => change(Number.isNaN(number) ? null : Number(Math.max(min, Math.min(max, number)).toPrecision(12)));
  // A press on the middle, where an unset slider rests, is no change to the browser.
  for (const event of ["change", "pointerup"]) {
    slider.addEventListener(event, () => {
      slider.blur();
      set(slider.valueAsNumber);
    });
  }
  box.addEventListener("blur", () => box.reportValidity() && set(box.valueAsNumber));
  // The page takes the same Enter once the box has let go of it, and submits.
  box.addEventListener("keydown", ({ key }) => (key === "Enter" || key === "Escape") && box.blur());
  return {
    ...plain,
    here: () => ({ ...plain.here(), advice: gettext("Move the slider, or type a number.") }),
    show(value) {
      plain.show(value === null ? null : `${value}`);
      [box.value, slider.value] = [value ?? "", value ?? (min + max) / 2];
      slider.classList.toggle("unset", value === null);
    },
    press(key, typed) {
      const direction = { ArrowRight: rightward(slider), ArrowUp: 1, ArrowLeft: -rightward(slider), ArrowDown: -1 }[key];
      if (direction) set(slider.valueAsNumber + direction * step);
      else if (/[\d.-]/.test(typed)) {
        box.value = "";
        box.focus();
        return false; // so that the key goes on into the box
      } else return plain.press(key, typed);
      return true;
    },
    unfinished: () => plain.unfinished() && gettext("Give a number first."),
  };
}
