// Premoves: what to play in the coming trick, for each suit that may be led.

import { drawCard, SUIT_NAMES } from "../cards.js";
import { byId, el, fill, onSubmit, toast } from "../dom.js";
import { goToNextGame, otherTurns } from "./actions.js";
import { change } from "./connection.js";
import { sorted, suitLed, suitOf } from "./scene.js";
import { closeSheets } from "./sheets.js";
import { table } from "./state.js";

/** The trick that the open form is for. @type {string | null} */
let coming = null;

/** @param {boolean} opening */
export function drawPremoves(opening) {
  const view = table.latest;
  if (!opening && (view.prompt || view.coming_trick !== coming)) closeSheets();
  if (!opening) return;
  coming = view.coming_trick;
  const number = Number(coming?.split(".")[1]);
  const isThisTrick = number === view.tricks.length + 1;
  const led = isThisTrick ? suitLed(view) : undefined;
  const form = el(
    "form",
    { class: "stack" },
    el(
      "p",
      { class: "muted small" },
      `Choose your card for ${number === 1 ? "the first" : isThisTrick ? "this" : "the next"} trick now, and nobody need wait for you. `,
      "It is played if it is legal then. Only you see your premoves.",
    ),
    (led ? [led] : occasions(number)).map((occasion) => choices(occasion, Boolean(led))),
    soleCardOption(),
    el(
      "div",
      { class: "row saving" },
      el("button", { class: "primary grow" }, "Save"),
      otherTurns().length > 0 && el("button", { class: "grow", value: "next" }, "Save, and next game"),
    ),
  );
  onSubmit(form, async (fields, button) => {
    const premoves = Object.fromEntries(Object.entries(fields).filter(([, card]) => card));
    if (!(await change("PUT", "/premoves", { premoves, trick: coming }))) return;
    closeSheets();
    if (button?.getAttribute("value") === "next") goToNextGame();
    else toast(Object.keys(premoves).length ? "Your premoves are saved." : "You will be asked as usual.");
  });
  fill(byId("premove-form"), form);
}

/** What is worth asking about a trick that has no suit yet, the suits that the player holds first. @param {number} number */
function occasions(number) {
  const view = table.latest;
  if (number === 1 && view.rules.opening !== "left_of_dealer") return ["C"];
  const suits = ["C", "D", "S", "H"];
  const held = suits.filter((suit) => view.cards.some((card) => suitOf(card, view) === suit));
  // Only a blank joker can hand on the lead of a trick that another seat is to begin.
  const mayLead = view.phase === "passing" || number > view.tricks.length + 1 || view.rules.blank_jokers === "lead";
  return [...held, ...suits.filter((suit) => !held.includes(suit)), ...(mayLead ? ["lead"] : [])];
}

/** @param {string} occasion @param {boolean} isCertain */
function choices(occasion, isCertain) {
  const view = table.latest;
  const all = sorted([...new Set(view.cards)], view);
  const following = all.filter((card) => suitOf(card, view) === occasion);
  const option = (/** @type {string} */ card, /** @type {Node} */ face) =>
    el("label", {}, el("input", { type: "radio", name: occasion, value: card, checked: card === (view.premoves[occasion] ?? "") }), face);
  const suit = SUIT_NAMES[occasion];
  return el(
    "fieldset",
    {},
    el(
      "legend",
      {},
      !suit ? "If it is your lead" : isCertain ? `On the lead of ${suit}` : `If ${suit} are led`,
      suit && !following.length && el("span", { class: "muted small" }, " (you have none)"),
    ),
    el(
      "div",
      { class: "cards picks" },
      option("", el("span", {}, "Ask me")),
      (following.length ? following : all).map((card) => option(card, drawCard(card, view.rules.stands_for))),
    ),
  );
}

export function soleCardOption() {
  const onchange = async () => {
    if (!(await change("PUT", "/sole-card", { sole_card: box.checked }))) box.checked = table.latest.sole_card;
  };
  const box = el("input", { type: "checkbox", checked: table.latest.sole_card, "data-key": "sole", onchange });
  const catchIs = "Fewer waits, but so quick a play may hint that you had no choice.";
  return el("label", { class: "check" }, box, el("span", {}, "Play my sole legal card for me", el("small", {}, catchIs)));
}
