// Builds elements. Strings only ever become text nodes, so stored text cannot become markup.

/** @typedef {Node | string | number | false | null | undefined} Leaf */
/** @typedef {Leaf | Leaf[] | (Leaf | Leaf[])[]} Child */
/** @typedef {Record<string, string | number | boolean | undefined | ((event: Event) => unknown)>} Attributes */

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes A function listens to the event of that name.
 * @param {Child[]} children
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== undefined && value !== false) element.setAttribute(name, value === true ? "" : String(value));
  }
  for (const child of children.flat(2)) {
    if (child || child === 0) element.append(typeof child === "number" ? String(child) : child);
  }
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function h(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/**
 * @param {string} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** @param {string} id An element of index.html. */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * Replaces what a container shows without disturbing the reader: elements with the same data-key keep
 * their focus, their scroll position and their being open.
 * @param {HTMLElement} container
 * @param {HTMLElement} next
 */
export function redraw(container, next) {
  const keyed = [...container.querySelectorAll("[data-key]")].map((old) => ({
    old,
    twin: next.querySelector(`[data-key="${CSS.escape(old.getAttribute("data-key") ?? "")}"]`),
    top: old.scrollTop,
    left: old.scrollLeft,
    focused: old === document.activeElement,
  }));
  for (const { old, twin } of keyed) {
    if (old instanceof HTMLDetailsElement && twin instanceof HTMLDetailsElement) twin.open ||= old.open;
  }
  if (container.firstElementChild?.isEqualNode(next)) return;
  const hadFocus = container.contains(document.activeElement);
  container.replaceChildren(next);
  if (hadFocus) /** @type {HTMLElement | null} */ (container.closest("[tabindex]"))?.focus({ preventScroll: true });
  for (const { twin, top, left, focused } of keyed) {
    twin?.scrollTo(left, top);
    if (focused && twin instanceof HTMLElement) twin.focus({ preventScroll: true });
  }
}
