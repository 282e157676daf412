// The facts of the hand, above the table. Each says what it means when it is tapped.

import { drawSuit, SUIT_NAMES } from "../cards.js";
import { byId, el, toast } from "../dom.js";
import { drawIfChanged, table } from "./state.js";
import { kittyInWords, nameOf } from "./words.js";

/** @typedef {{label: string, meaning: string, suit?: string | null, look?: string}} Fact */

export function drawFacts() {
  const { scene } = table;
  const facts = [scene.rules.must_break_hearts && hearts(), scene.rules.trumps !== "none" && trumps(), scene.kitty_taker !== null && kitty(scene.kitty_taker)];
  const isOn = scene.phase !== "finished";
  drawIfChanged(byId("facts"), [isOn, facts, scene.tricks.length > 0], () =>
    isOn ? [...facts.map((fact) => fact && button(fact)), el("button", { class: "last", disabled: !scene.tricks.length, "data-opens": "tricks" }, "Last trick")] : [],
  );
}

/** @returns {Fact} */
function hearts() {
  if (table.scene.hearts_broken) return { suit: "H", look: "broken", label: "Broken", meaning: "Hearts are broken, so they may be led." };
  return { suit: "H", label: "Unbroken", meaning: "Hearts may not be led until they are broken, as when someone throws one away." };
}

/** @returns {Fact} */
function trumps() {
  const suit = table.scene.trump;
  if (!suit) return { label: "No trumps", meaning: "No suit is trumps in this hand." };
  return { suit, look: `trumps suit-${suit}`, label: "Trumps", meaning: `Trumps are ${SUIT_NAMES[suit]}: they beat every other suit.` };
}

/** Until it is taken, it lies on the table. @param {number} taker @returns {Fact} */
function kitty(taker) {
  return { label: `Kitty: ${nameOf(taker)}`, meaning: kittyInWords(table.scene) };
}

/** @param {Fact} fact */
function button({ label, meaning, suit, look }) {
  return el("button", { class: look, title: meaning, onclick: () => toast(meaning) }, suit && drawSuit(suit), el("span", {}, label));
}
