// Making and finding elements. Text is only ever added as text.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} attributes
 * @param {(Node | string)[]} children
 */
export function make(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const name in attributes) element.setAttribute(name, attributes[name]);
  element.append(...children);
  return element;
}

/**
 * @template {HTMLElement} [Found=HTMLButtonElement]
 * @param {string} selector
 */
export function find(selector) {
  return /** @type {Found} */ (document.querySelector(selector));
}

/**
 * A click does not take the focus, so that Enter goes on meaning "submit". A field elsewhere gives it up, and so keeps what was typed.
 * @template {HTMLElement} Button
 * @param {Button} button
 * @param {() => void} action
 */
export function onClick(button, action) {
  button.addEventListener("mousedown", (event) => event.preventDefault());
  button.addEventListener("click", () => {
    const field = document.activeElement;
    if (field instanceof HTMLInputElement && !field.parentElement?.contains(button)) field.blur();
    action();
  });
  return button;
}

/**
 * @template {HTMLElement} Coloured
 * @param {Coloured} element
 * @param {Layer} layer
 * @param {string} label
 */
export function coloured(element, layer, label) {
  element.style.setProperty("--colour", layer.labels.find(({ name }) => name === label)?.colour ?? "gray");
  return element;
}

/** Whether the person works by touch, and so has no use for advice about keys. */
export const byTouch = () => matchMedia("(pointer: coarse)").matches;

/** 1 where text runs to the right, and -1 where it runs to the left. @param {Element} element */
export const rightward = (element) => (getComputedStyle(element).direction === "ltr" ? 1 : -1);

/** @param {unknown} first @param {unknown} second */
export const same = (first, second) => JSON.stringify(first) === JSON.stringify(second);
