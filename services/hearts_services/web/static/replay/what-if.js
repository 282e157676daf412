// Playing other cards. The server says where each leads.

import { el, messageOf, toast } from "../dom.js";
import { continues, lineTo } from "./model.js";
import { whatIf } from "./server.js";
import { action } from "./sheet.js";

/** @typedef {import("./model.js").Line} Line */

const LEVELS = ["easy", "medium", "expert"];

/** @param {import("./viewer.js").Viewer} viewer */
export function makeWhatIf(viewer) {
  let bots = "";
  let isBusy = false;
  const soFar = () => lineTo(viewer.played, viewer.frame);

  /** @param {Line} line @param {number | null} seat who plays on; with null, bots finish the hand */
  async function play(line, seat, level = bots) {
    if (isBusy) return;
    if (!level && continues(viewer.played.line, line)) return viewer.go(viewer.index + 1);
    const from = viewer.frame;
    isBusy = true;
    viewer.board.setAttribute("aria-busy", "true");
    try {
      const played = await whatIf({ line, seat, bots: level || null });
      // Whoever has moved on while the bots thought is left where they are.
      if (viewer.frame !== from) return;
      const { at, play: count } = played.frames[played.frames.length - 1];
      viewer.show(continues(viewer.study.played.line, played.line) ? viewer.study.played : played, at, count);
    } catch (error) {
      toast(messageOf(error));
    } finally {
      isBusy = false;
      viewer.board.removeAttribute("aria-busy");
    }
  }

  /** @param {number} place */
  function onCard(place) {
    const { phase, cards, choose, turn: [seat] } = viewer.frame;
    const line = soFar();
    if (phase === "playing") return play({ ...line, plays: [...line.plays, cards[seat][place]] }, seat);
    viewer.picked = viewer.picked.includes(place) ? viewer.picked.filter((each) => each !== place) : [...viewer.picked, place];
    viewer.draw();
    if (viewer.picked.length === choose) return play({ ...line, discard: viewer.picked.map((each) => cards[seat][each]) }, seat);
  }

  /** In place of the card just played. @param {string} card */
  function tryInstead(card) {
    viewer.go(viewer.index - 1);
    viewer.reveal();
    return onCard(viewer.frame.cards[viewer.frame.turn[0]].indexOf(card));
  }

  function controls() {
    const { phase, turn: [seat], choose } = viewer.frame;
    if (phase === "choosing_moon") {
      return el("div", { class: "row" }, ["add", "subtract"].map((moon) => action(`The moon ${moon}s`, () => play({ ...soFar(), moon }, seat))));
    }
    if (!choose) return null;
    const options = LEVELS.map((level) => el("option", { value: level, selected: level === bots }, `The ${level} bot answers`));
    const chooser = el("select", { "aria-label": "Who answers", onchange: () => (bots = chooser.value) }, el("option", { value: "" }, "I play every seat"), options);
    const ask = phase === "discarding" ? `Choose ${choose} to discard.` : "Play any bright card to see what if.";
    return el(
      "div",
      { class: "stack tight" },
      el("p", { class: "small muted" }, viewer.sees(seat) ? ask : `${viewer.study.names[seat]} is to play.`),
      el("div", { class: "beside" }, chooser, action("Bots finish", () => play(soFar(), null, bots || LEVELS[0]))),
    );
  }

  return { onCard, tryInstead, controls };
}
