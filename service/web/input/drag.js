// Dragging with a finger, pen or mouse.

/** A press that wanders less than this is still a tap. */
const SLOP_PX = 10;

/**
 * A drag that starts on `handle` carries the element that `pick()` gives, if any.
 * At the end, `putBack(element)` must `release` it. Then `drop(isOver)` is called, unless the browser broke off the drag.
 */
export function makeDraggable(handle, { pick, target, putBack, drop }) {
  let press = null;
  let dragged = false;

  function isOver(element) {
    const [a, b] = [element.getBoundingClientRect(), target.getBoundingClientRect()];
    return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  }

  function letGo(event) {
    if (press?.id !== event.pointerId) return;
    const { element } = press;
    press = null;
    target.classList.remove("awaiting");
    if (!dragged) return;
    const wasOver = isOver(element);
    putBack(element);
    if (event.type === "pointerup") drop(wasOver);
  }

  handle.addEventListener("pointerdown", (event) => {
    if (press || event.button !== 0) return;
    dragged = false;
    const element = pick();
    if (!element) return;
    // An element that is picked up from elsewhere on the handle jumps to the pointer, so that it lands where that does.
    const { top, bottom } = element.getBoundingClientRect();
    const jump = event.clientY < top || event.clientY > bottom ? event.clientY - (top + bottom) / 2 : 0;
    press = { id: event.pointerId, x: event.pageX, y: event.pageY, jump, element };
    handle.setPointerCapture(event.pointerId);
  });
  handle.addEventListener("pointermove", (event) => {
    if (press?.id !== event.pointerId) return;
    const [x, y] = [event.pageX - press.x, event.pageY - press.y];
    dragged ||= Math.hypot(x, y) > SLOP_PX;
    if (!dragged) return;
    press.element.classList.add("carried");
    press.element.style.translate = `${x}px ${y + press.jump}px`;
    target.classList.toggle("awaiting", isOver(press.element));
  });
  // Otherwise Chromium takes a quick drag for a fling, whatever touch-action says, and spends the next tap on stopping it.
  handle.addEventListener("touchmove", (event) => press && event.cancelable && event.preventDefault(), { passive: false });
  handle.addEventListener("pointerup", letGo);
  handle.addEventListener("pointercancel", letGo);
  // A mouse drag ends in a click on the handle. Clicks from keys and scripts have a detail of 0.
  handle.addEventListener("click", (event) => dragged && event.detail > 0 && event.stopImmediatePropagation(), true);
}

export function release(element) {
  element.classList.remove("carried");
  element.style.translate = "";
}
