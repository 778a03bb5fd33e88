// Buttons that need the service: they show that they are waiting, and say why if no answer comes.

import { ApiError } from "./api.js";
import { topDialog } from "./dialog.js";
import { h } from "./dom.js";

/** For buttons that share one `note`. Only the one pressed last gets its answer. */
export function createWaiter() {
  const note = h("p", { class: "note", role: "status" });
  let busy = null;

  function show(control, text, tone) {
    busy?.removeAttribute("aria-busy");
    busy = control;
    busy?.setAttribute("aria-busy", "true");
    note.className = `note ${tone}`;
    note.textContent = text;
    if (tone === "warning") note.scrollIntoView({ block: "nearest" });
  }

  /**
   * A click handler that gives `request`'s answer to `then`. If the player has opened or closed a dialog
   * meanwhile, the answer is dropped, unless there is a `sayLate` to report a failure in place of the note.
   */
  const asking = ({ request, excuse, then, sayLate }) => async ({ currentTarget: control }) => {
    if (control === busy) return;
    const place = topDialog();
    // The button shows a ring. Visible words would move the buttons while a finger is on its way.
    show(control, "Waiting for the service…", "unseen");
    let answer;
    try {
      answer = await request();
    } catch (error) {
      if (control === busy) show(null, `${excuse} ${error.message}`, "warning");
      if (topDialog() !== place) sayLate?.(excuse);
      if (error instanceof ApiError) return;
      throw error;
    }
    if (control !== busy) return;
    show(null, "", "");
    if (topDialog() === place || sayLate) then(answer);
  };

  return { note, asking, warn: (text) => show(null, text, "warning") };
}
