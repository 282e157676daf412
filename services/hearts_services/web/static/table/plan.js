// Premoves: what to play in the coming trick, for each suit that may be led.

import { drawCard, SUIT_NAMES } from "../cards.js";
import { byId, el, fill, onSubmit, toast } from "../dom.js";
import { goToNextGame, otherTurns } from "./actions.js";
import { change } from "./connection.js";
import { sorted, suitOf } from "./scene.js";
import { closeSheets } from "./sheets.js";
import { table } from "./state.js";

/** The trick that the open form is for. @type {string | null} */
let planning = null;

/** @param {boolean} opening */
export function drawPlan(opening) {
  const view = table.latest;
  if (!opening && (view.prompt || view.coming_trick !== planning)) closeSheets();
  if (!opening) return;
  planning = view.coming_trick;
  const isUnderWay = planning?.endsWith(`.${view.tricks.length + 1}`);
  const led = isUnderWay ? view.trick?.cards.map((card) => suitOf(card, view)).find(Boolean) : undefined;
  // Only a blank joker can hand on the lead of a trick that another seat is to begin.
  const occasions = led ? [led] : ["C", "D", "S", "H", ...(isUnderWay && view.rules.blank_jokers !== "lead" ? [] : ["lead"])];
  const form = el(
    "form",
    { class: "stack" },
    el("p", { class: "muted small" }, "It is played for you if it is legal then. Nobody else sees your plan, and it lasts for one trick."),
    occasions.map((occasion) => choices(occasion, Boolean(led))),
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
    if (!(await change("PUT", "/premoves", { premoves, trick: planning }))) return;
    closeSheets();
    if (button?.getAttribute("value") === "next") goToNextGame();
    else toast("Your plan is saved.");
  });
  fill(byId("plan-form"), form);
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
    el("legend", {}, !suit ? "If it is my lead" : isCertain ? `On the lead of ${suit}` : `If ${suit} are led`),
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
  return el("label", { class: "check" }, box, el("span", {}, "Play my only legal card for me", el("small", {}, catchIs)));
}
