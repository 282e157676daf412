// The buttons under the hand: the move that is asked for, or what to do while waiting.

import { address } from "../api.js";
import { ask } from "../ask.js";
import { cardName } from "../cards.js";
import { byId, el } from "../dom.js";
import { recall } from "../kept.js";
import { share } from "../sharing.js";
import { plural } from "../time.js";
import { refreshTurns, turns } from "../turns.js";
import { makeMove } from "./connection.js";
import { chosenCards } from "./hand.js";
import { skip } from "./playback.js";
import { openSheet } from "./sheets.js";
import { drawIfChanged, isFarBehind, isMyTurn, opening, table } from "./state.js";
import { listed, nameOf } from "./words.js";

/** @typedef {{label: string, act: () => unknown, main?: boolean, off?: boolean, key?: string}} Action */

// The second half of a double tap must not land on the button that takes this one's place.
const DEAF_MILLISECONDS = 400;

const bar = byId("actions");
export const otherTurns = () => turns.filter((id) => id !== table.latest.id);

export function goToNextGame() {
  location.assign(address(`/tables/${otherTurns()[0]}`));
}

export function drawActions() {
  const actions = isMyTurn() ? moveActions() : waitingActions();
  if (table.latest.can_wink && !table.catchingUp) actions.push({ label: "Wink", act: wink });
  drawIfChanged(bar, actions, () =>
    actions.map(({ label, act, main, off, key }) =>
      el("button", { class: main && "main", "aria-disabled": Boolean(off).toString(), "data-key": key, onclick: () => off || act() }, label),
    ),
  );
}

/** @returns {Action[]} */
function moveActions() {
  const { phase, choose } = table.scene;
  if (table.sending) return [{ label: "Sending…", act: () => {}, main: true, off: true, key: "move" }];
  if (phase === "choosing_moon") {
    return [
      { label: `Add ${opening.total} to the others`, act: () => send({ type: "moon", choice: "add" }), main: true },
      { label: `Subtract ${opening.total} from mine`, act: () => send({ type: "moon", choice: "subtract" }), main: true },
    ];
  }
  const cards = chosenCards();
  const missing = choose - cards.length;
  const ready = phase === "playing" ? `Play the ${cardName(cards[0] ?? "")}` : `${phase === "passing" ? "Pass" : "Discard"} ${plural(choose, "card")}`;
  const label = !missing ? ready : cards.length ? `Choose ${missing} more` : `Choose ${choose === 1 ? "a card" : `${choose} cards`}`;
  return [{ label, act: confirmChoice, main: true, off: missing > 0, key: "move" }];
}

/** @returns {Action[]} */
function waitingActions() {
  const { latest } = table;
  if (isFarBehind()) return [{ label: "Skip to now", act: skip }];
  if (latest.prompt || latest.seat === null) return [];
  const awaited = latest.waiting_for.filter((seat) => !latest.seats[seat].bot);
  // Bots answer at once, so there is no wait to fill.
  const hasCompany = latest.seats.some((sitter, seat) => sitter.player && seat !== latest.seat);
  if (latest.status === "playing" && !hasCompany) return [];
  const premoves = Object.keys(latest.premoves).length;
  const canPremove = latest.coming_trick && latest.cards.length > 1 && !latest.seats[latest.seat].bot;
  const nudge = () => share(`${listed(awaited.map(nameOf))}, it is your turn at Hearts.`, opening.link);
  return [
    ...(canPremove ? [{ label: premoves ? plural(premoves, "premove") : "Premove", act: () => openSheet("premoves"), key: "premove" }] : []),
    ...(awaited.length ? [{ label: "Nudge", act: nudge }] : []),
    ...(otherTurns().length ? [{ label: "Next game", act: goToNextGame, main: true }] : []),
  ];
}

export function confirmChoice() {
  const [cards, { phase, choose }] = [chosenCards(), table.scene];
  if (!isMyTurn() || cards.length !== choose) return;
  send(phase === "playing" ? { type: "play", card: cards[0] } : { type: phase === "passing" ? "pass" : "discard", cards });
}

async function wink() {
  const meaning = "It says “let’s shoot the moon”: take every penalty card between you. The others may spot it. You have one wink a hand.";
  if (await ask("Wink at your partner?", meaning, "Wink")) makeMove({ type: "wink" });
}

/** @param {Record<string, unknown>} move */
async function send(move) {
  bar.classList.add("deaf");
  setTimeout(() => bar.classList.remove("deaf"), DEAF_MILLISECONDS);
  table.tip = "";
  if (!(await makeMove(move)) || !recall("move-on")) return;
  await refreshTurns();
  setTimeout(() => otherTurns().length && !table.latest.prompt && !document.querySelector("dialog[open]") && goToNextGame(), 1500);
}
