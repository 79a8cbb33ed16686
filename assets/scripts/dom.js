/** Making elements. Children that are strings go in as text, never as HTML. */

/** @typedef {Record<string, string | number>} Attributes */

/**
 * What Streamlit hands to a script.
 * @template Data
 * @typedef {object} Component
 * @property {Data & {values: Record<string, number>, serial: number, entry: number, visit: string}} data
 * @property {HTMLElement} parentElement
 * @property {(name: string, value: unknown) => void} setStateValue
 * @property {(name: string, value: unknown) => void} setTriggerValue As the state, but for one run only.
 */

/**
 * @template {Element} Made
 * @param {Made} element
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
export function html(tag, attributes = {}, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * @param {Node | string} title
 * @param {() => void} onclick
 * @param {Attributes} attributes
 */
export function button(title, onclick, attributes = {}) {
  return Object.assign(html("button", { type: "button", ...attributes }, title), { onclick });
}

/**
 * @param {string} name
 * @param {[string, string][]} options Each value and its text.
 * @param {(value: string) => unknown} [chosen]
 */
export function menu(name, options, chosen) {
  const entries = options.map(([value, text]) => html("option", { value }, text));
  const select = html("select", { "aria-label": name }, ...entries);
  select.onchange = () => chosen?.(select.value);
  return select;
}

/** The line above a picture. */
export const title = (text = "") => html("p", { class: "title" }, html("b", {}, text));
/** The line below a picture, on how to read it. */
export const reading = (text = "") => html("p", { class: "reading" }, text);

/**
 * As `replaceChildren`, but nodes are changed in place, since the browser need not style or lay out what stays.
 * For nodes without listeners.
 * @param {Element} parent
 * @param {(Node | string)[]} children
 */
export function redraw(parent, ...children) {
  for (const [place, child] of children.entries()) {
    const [old, fresh] = [parent.childNodes[place], typeof child === "string" ? new Text(child) : child];
    if (!old) parent.append(fresh);
    else if (old.nodeName !== fresh.nodeName) old.replaceWith(fresh);
    else if (old.isEqualNode(fresh)) continue;
    else if (old instanceof Element && fresh instanceof Element) {
      for (const name of old.getAttributeNames()) if (!fresh.hasAttribute(name)) old.removeAttribute(name);
      for (const { name, value } of fresh.attributes)
        if (old.getAttribute(name) !== value) old.setAttribute(name, value);
      redraw(old, ...fresh.childNodes);
    } else old.nodeValue = fresh.nodeValue;
  }
  while (parent.childNodes.length > children.length) parent.lastChild?.remove();
}

/**
 * Streamlit calls a script again whenever its data changes. This makes one view for each parent element, and then updates it.
 * @template Data
 * @param {(first: Component<Data>) => {root: HTMLElement, update: (component: Component<Data>) => void}} create
 * @returns {(component: Component<Data>) => void}
 */
export function mounted(create) {
  /** @type {WeakMap<HTMLElement, ReturnType<typeof create>>} */
  const views = new WeakMap();
  return (component) => {
    const view = views.get(component.parentElement) ?? create(component);
    views.set(component.parentElement, view);
    if (view.root.parentElement !== component.parentElement) component.parentElement.append(view.root);
    view.update(component);
  };
}

/**
 * Call back with the element's width, whenever it changes.
 * @param {Element} element
 * @param {(width: number) => void} resized
 */
export function onWidth(element, resized) {
  let known = 0;
  new ResizeObserver(([{ contentRect }]) => {
    if (contentRect.width && contentRect.width !== known) requestAnimationFrame(() => resized(known));
    known = contentRect.width || known;
  }).observe(element);
}

/**
 * Where a pointer is, from the element's top left corner.
 * @param {MouseEvent} event
 * @param {Element} element
 * @returns {[number, number]}
 */
export function pointerIn(event, element) {
  const box = element.getBoundingClientRect();
  return [event.clientX - box.left, event.clientY - box.top];
}
