// Says whether scores are being saved, and links to the operator's support address.

import { h } from "./dom.js";
import { isSaving, watchSaving } from "./storage.js";

export function supportLink(service) {
  const address = service?.support_url ?? "";
  return /^(https?|mailto):/i.test(address) &&
    h("a", { href: address, target: "_blank", rel: "noopener noreferrer" }, "Something not working?");
}

/** Keeps up with whether storage works. */
function savingNote() {
  const note = h("span", { role: "status" });
  const update = () => {
    note.className = isSaving() ? "" : "warning";
    note.textContent = isSaving() ? "Your games and scores are saved in this browser." : "Scores cannot be saved in this browser. You can still play.";
  };
  update();
  watchSaving(update);
  return note;
}

export const footer = (service, ...links) => h("footer", {}, savingNote(), supportLink(service), links);
