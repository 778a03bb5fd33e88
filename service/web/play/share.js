// Shares a score that /replay has confirmed. The text names no card and no move.

import { replay } from "../api.js";
import { button } from "../buttons.js";
import { openDialog } from "../dialog.js";
import { h } from "../dom.js";
import { linkTo } from "../links.js";
import { results } from "../records.js";
import { streak } from "../standing.js";
import { count, dealName, streakWords } from "../words.js";

export async function isConfirmed({ game, lines, deals, rule, scores }) {
  const outcomes = await Promise.all(lines.map(({ moves }, index) => replay(game, deals[index], moves, rule)));
  return outcomes.every((outcome, index) => outcome.score === scores[index]);
}

export function openShare(attempt) {
  const { game, source, rule, hints, warned } = attempt;
  const days = streak(game, results(game));
  const text = [
    `${game.title} · ${dealName(game, source)}`,
    [game.summary(attempt).join("\n"), hints && count(hints, "hint"), warned && "warnings on"].filter(Boolean).join(", "),
    source.date && days.current && streakWords(days),
    location.origin + linkTo(game, source, rule),
  ].filter(Boolean).join("\n");
  const box = h("textarea", { readonly: true, rows: 7, "aria-label": "Text to share" }, text);
  const note = h("p", { class: "note", role: "status" }, "The service has replayed your moves and confirmed the score.");

  async function copy() {
    try {
      await navigator.clipboard.writeText(text);
      note.textContent = "Copied.";
    } catch {
      // Pages served over plain HTTP have no navigator.clipboard.
      box.select();
      note.textContent = document.execCommand("copy") ? "Copied." : "The text is selected, ready for you to copy.";
    }
  }

  const send = () => navigator.share({ text }).catch((error) => {
    // An AbortError means that the player closed the sheet, which needs no remark.
    if (error.name !== "AbortError") note.textContent = "The browser would not send the text. Copy it instead.";
  });

  openDialog("Share your score", [
    box,
    note,
    h("div", { class: "buttons" },
      Boolean(navigator.share) && button("Send…", send, { symbol: "share" }),
      button("Copy", copy, { primary: true, autofocus: true })),
  ]);
}
