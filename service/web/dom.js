// Builds elements. Strings only ever become text or attribute values, never markup.

function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice("on".length), value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, children);
}

/** Replaces an element's children. Lists are flattened; false, null and undefined are left out. */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child !== false && child != null));
  return element;
}

export const h = (tag, attributes = {}, ...children) => build(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** Makes `children` the element's children, leaving those already there in place, so that they keep focus. */
export function arrange(element, children) {
  for (const child of [...element.children]) if (!children.includes(child)) child.remove();
  children.forEach((child, index) => {
    if (element.children[index] !== child) element.insertBefore(child, element.children[index] ?? null);
  });
}

/** As `arrange`, but a child that looks just like its replacement stays instead. */
export function refresh(element, ...children) {
  const old = [...element.children];
  arrange(element, children.flat(Infinity).filter(Boolean).map((child) => old.find((each) => each.isEqualNode(child)) ?? child));
}

export function setVariables(element, values) {
  for (const [name, value] of Object.entries(values)) element.style.setProperty(`--${name}`, value);
}

/**
 * Keeps the element's size in --room-width and --room-height, and tells `onResize`. Container units would say the same,
 * but with them Chromium styles every card again at each move.
 */
export function measureRoom(element, onResize) {
  new ResizeObserver(() => {
    const [width, height] = [element.offsetWidth, element.offsetHeight];
    setVariables(element, { "room-width": `${width}px`, "room-height": `${height}px` });
    onResize?.(width, height);
  }).observe(element, { box: "border-box" });
}

/** A labelled number, for a `<dl class="figures">`. */
export const figure = (label, value, attributes = {}) =>
  h("div", {}, h("dt", {}, label), h("dd", attributes, value ?? "–"));

/** A figure from the solver. If there `isOne` and it is null, it was past the solver's budget. */
export const provedFigure = (label, value, isOne = true) =>
  value === null && isOne ? figure(label, "not worked out", { class: "unknown" }) : figure(label, value);

export const bestFigure = (game, best) => figure(["Best", h("small", {}, game.dealsInRound > 1 ? " all rounds" : " all deals")], best);
