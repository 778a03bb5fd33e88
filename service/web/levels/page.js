// /levels: a designer opens a file and chooses a level of it. The file lasts only as long as this document,
// so the list and the table take turns in it, and the address's #number says which is shown.

import { ApiError, getDeal } from "../api.js";
import { button } from "../buttons.js";
import { fan } from "../cards/card.js";
import { h } from "../dom.js";
import { supportLink } from "../footer.js";
import { HOME, LEVELS } from "../links.js";
import { showPage } from "../page.js";
import { Attempt } from "../play/attempt.js";
import { leaveTable } from "../play/sitting.js";
import { newId } from "../records.js";
import { capital, count, marginWords, percent } from "../words.js";
import { BadFile, parseLevel, readLevels } from "./file.js";
import { Trial } from "./trial.js";

/** The browser lays out only the blocks of a long list that are in sight. This many levels fill whole rows of up to six. */
const BLOCK = 240;

const linkToLevel = (number = "") => `${LEVELS}#${number}`;

function listOf(name, levels) {
  const ease = ({ chance, playtest }) => (playtest.win_rate >= 0 ? `Wins ${percent(playtest.win_rate)}${marginWords(playtest.margin)}` : chance >= 0 && percent(chance));
  const item = (level, index) =>
    h("li", {}, h("a", { class: "button", href: linkToLevel(index + 1) },
      h("span", {}, level.label), " ",
      h("small", {}, [level.difficulty && capital(level.difficulty), ease(level)].filter(Boolean).join(" · "))));
  const items = levels.map(item);
  const blocks = Array.from({ length: Math.ceil(items.length / BLOCK) }, (_, index) =>
    h("ol", { start: index * BLOCK + 1 }, items.slice(index * BLOCK, (index + 1) * BLOCK)));
  return h("section", {}, h("h2", {}, `${name}: ${count(levels.length, "level")}`), blocks);
}

/** Takes a file that is dropped on any page, and gives the function that shows this one. */
export function createLevelsPage(service) {
  let [levels, list, lastPlayed] = [[], null, 0];
  /** Counts what the page has been asked to show, so that a late answer can tell that its moment has passed. */
  let turn = 0;

  function clear(title) {
    leaveTable();
    document.title = `${title} · dealproof`;
    return ++turn;
  }

  function showList(trouble) {
    clear("Play your own level");
    history.replaceState(null, "", linkToLevel());
    const input = h("input", { type: "file", hidden: true, onchange: () => input.files.length && open(input.files[0]) });
    showPage("levels",
      h("main", {},
        !list && fan([null, null, null]),
        h("h1", {}, "Play your own level"),
        h("p", {}, "Open a file with one layout, or a pack from ", h("code", {}, "dealproof levels"), ". You can also drop it on this page."),
        h("div", { class: "buttons" }, button("Open a file", () => input.click(), { primary: true }), h("a", { class: "button", href: HOME }, "All games")),
        input,
        trouble && h("p", { class: "warning", role: "alert" }, trouble),
        list),
      h("footer", {}, "A level’s cards go to the service to be proved, and it keeps none of them.", supportLink(service)));
    if (trouble) scrollTo(0, 0);
    // The browser is about to scroll to the top for the address's bare #.
    else requestAnimationFrame(() => list?.querySelectorAll("a")[lastPlayed].focus());
  }

  /** Shows what `load` gives, or else what was wrong with the file or level of this name. */
  async function wait(name, load, show) {
    const asked = clear(name);
    showPage("levels", h("p", { class: "loading", role: "status" }, `Opening ${name}…`));
    try {
      const loaded = await load();
      if (asked === turn) show(loaded);
    } catch (error) {
      if (asked === turn) showList(`${name}: ${error.message}`);
      if (!(error instanceof BadFile || error instanceof ApiError)) throw error;
    }
  }

  function play(index) {
    const { getRow, label, playtest } = levels[index];
    lastPlayed = index;

    async function prove() {
      const { game, ...level } = parseLevel(getRow());
      const source = { ...level, label, playtest, list: linkToLevel(), next: index + 1 < levels.length && linkToLevel(index + 2) };
      const proof = await getDeal(game, source, level.rule);
      return Attempt.begin(game.forLevel(proof.layout), source, proof, newId());
    }

    wait(label, prove, (attempt) => new Trial(service, attempt));
  }

  function follow() {
    // The Back button may lead to the page on which a file was dropped.
    if (location.pathname !== LEVELS) return location.reload();
    const index = Number(location.hash.slice(1)) - 1;
    if (levels[index]) play(index);
    else showList();
  }

  function open(file) {
    if (location.pathname !== LEVELS) history.pushState(null, "", LEVELS);
    addEventListener("popstate", follow);
    wait(file.name, () => readLevels(file), (found) => {
      [levels, list, lastPlayed] = [found, listOf(file.name, found), 0];
      showList();
      if (found.length === 1) location.assign(linkToLevel(1));
    });
  }

  const hasFiles = (event) => event.dataTransfer.types.includes("Files");
  addEventListener("dragover", (event) => hasFiles(event) && event.preventDefault());
  addEventListener("drop", (event) => event.dataTransfer.files.length && (event.preventDefault(), open(event.dataTransfer.files[0])));
  return showList;
}
