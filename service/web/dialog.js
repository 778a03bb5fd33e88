// Modal dialogs. They stack, and each leaves the document when it closes.

import { button, iconButton } from "./buttons.js";
import { h } from "./dom.js";

const open = [];

export const topDialog = () => open.at(-1);

export const closeDialogs = () => open.toReversed().forEach((dialog) => dialog.close());

/** `commands` holds what keys and controller buttons do here, besides moving, pressing and closing. */
export function openDialog(title, content, { commands = {}, wide = false } = {}) {
  const heading = h("h2", { tabindex: -1 }, title);
  const element = h("dialog", { class: wide && "wide", "aria-label": title },
    h("div", { class: "sheet" }, h("header", {}, heading, iconButton("close", "Close", close)), content));
  const dialog = { element, commands, close };

  function close() {
    if (!open.includes(dialog)) return;
    open.splice(open.indexOf(dialog), 1);
    element.close();
    element.remove();
  }

  element.addEventListener("cancel", close);
  element.addEventListener("close", close);
  open.push(dialog);
  document.body.append(element);
  element.showModal();
  (element.querySelector("[autofocus]") ?? heading).focus();
  return dialog;
}

/** A button that closes every dialog before it acts. */
export const leaving = (label, action, options) => button(label, () => (closeDialogs(), action()), options);

export function confirmAction(title, text, label, action) {
  const dialog = openDialog(title, [
    h("p", {}, text),
    h("div", { class: "buttons" },
      button("Keep playing", () => dialog.close(), { autofocus: true }),
      leaving(label, action, { primary: true })),
  ]);
}
