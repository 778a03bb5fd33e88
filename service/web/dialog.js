// Modal dialogs. They stack, and each leaves the document when it closes.

import { button, iconButton } from "./buttons.js";
import { watchChanges } from "./changes.js";
import { h } from "./dom.js";
import { holdTaps } from "./input/taps.js";

/** Long enough to notice a dialog that nobody asked for, and to stop a finger that was on its way to the table. */
const SURPRISE_MS = 700;

const open = [];
const watchers = [];
watchChanges(() => open.forEach((dialog) => dialog.update?.()));

/** Calls back whenever the last dialog has closed. */
export const watchClosing = (watcher) => watchers.push(watcher);

export const topDialog = () => open.at(-1);

export const closeDialogs = () => open.toReversed().forEach((dialog) => dialog.close());

/**
 * `commands` holds what keys and controller buttons do here, besides moving, pressing and closing.
 * `update` draws what depends on the date or the saved records, now and whenever they change.
 */
export function openDialog(title, content, { commands = {}, update, wide = false, unasked = false } = {}) {
  const heading = h("h2", { tabindex: -1 }, title);
  const element = h("dialog", { class: wide && "wide", "aria-label": title },
    h("div", { class: "sheet" }, h("header", {}, heading, iconButton("close", "Close", close)), content));
  const dialog = { element, commands, update, close };

  function close() {
    if (!open.includes(dialog)) return;
    open.splice(open.indexOf(dialog), 1);
    element.close();
    element.remove();
    holdTaps();
    if (!open.length) watchers.forEach((watcher) => watcher());
  }

  element.addEventListener("cancel", close);
  element.addEventListener("close", close);
  update?.();
  open.push(dialog);
  document.body.append(element);
  element.showModal();
  holdTaps(unasked ? SURPRISE_MS : undefined);
  // A frame on another origin may not use the autofocus attribute itself.
  (element.querySelector("[data-autofocus]") ?? heading).focus({ preventScroll: true });
  element.scrollTop = 0;
  return dialog;
}

/** A button that closes every dialog before it acts. */
export const leaving = (label, action, options) => button(label, () => (closeDialogs(), action()), options);

/** `actions` maps the label of each way to go ahead to what it does. The first is the one suggested. */
export function confirmAction(title, text, actions) {
  const dialog = openDialog(title, [
    h("p", {}, text),
    h("div", { class: "buttons" },
      button("Keep playing", () => dialog.close(), { autofocus: true }),
      Object.entries(actions).map(([label, action], index) => leaving(label, action, { primary: index === 0 }))),
  ]);
}
