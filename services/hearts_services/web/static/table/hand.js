// The player's own cards. A tap only raises one: it takes the button below to play it.

import { drawCard } from "../cards.js";
import { byId, el } from "../dom.js";
import { confirmChoice } from "./actions.js";
import { dismissResult, speak } from "./playback.js";
import { sorted, without } from "./scene.js";
import { drawIfChanged, isMyTurn, redraw, table } from "./state.js";
import { jokerInWords } from "./words.js";

// Of each card's width, at least this much is there to tap.
const LEAST_SHOWN = 0.56;
const BEST_SHOWN = 0.7;

const hand = byId("hand");
const myCards = () => sorted(table.scene.cards, table.scene);
const buttons = () => [...hand.querySelectorAll("button")];
let mostCards = 0;
let question = "";
let byKeyboard = false;
let byMouse = false;

export const chosenCards = () => table.chosen.map((place) => myCards()[place]);

export function drawHand() {
  const { scene, latest } = table;
  const cards = myCards();
  const choosing = isMyTurn() && scene.choose > 0;
  const isNewQuestion = noteQuestion(cards);

  hand.hidden = latest.seat === null || scene.phase === "finished";
  mostCards = Math.max(mostCards, cards.length + (scene.phase === "passing" ? scene.passed.length : 0));
  const width = parseFloat(getComputedStyle(hand).fontSize);
  const rowsFor = (/** @type {number} */ count, /** @type {number} */ shown) =>
    Math.ceil(count / Math.max(1, Math.floor((hand.clientWidth - width) / (width * shown)) + 1));
  // Its height holds as cards go, so that the table above stays still.
  const mostRows = Math.max(1, rowsFor(mostCards, LEAST_SHOWN));
  const rows = Math.min(mostRows, rowsFor(cards.length, BEST_SHOWN));
  hand.style.setProperty("--rows", String(mostRows));

  const fresh = scene.phase === "discarding" ? scene.kitty : scene.tricks.length ? [] : scene.received;
  drawIfChanged(hand, [cards, rows, fresh], () => {
    let unmarked = fresh;
    const all = cards.map((card, place) => {
      const mark = unmarked.includes(card) && (scene.phase === "discarding" ? "kitty" : "new");
      unmarked = without(unmarked, [card]);
      return cardButton(card, place, mark);
    });
    const each = Math.ceil(cards.length / rows);
    return Array.from({ length: rows }, (_, row) => el("div", { class: "fanned" }, all.slice(row * each, (row + 1) * each)));
  });

  const all = buttons();
  const entry = all.find((button) => button === document.activeElement) ?? all[Math.max(0, cards.findIndex((card) => scene.legal.includes(card)))];
  all.forEach((button, place) => {
    const reason = choosing ? scene.barred[cards[place]] : undefined;
    button.tabIndex = button === entry ? 0 : -1;
    button.classList.toggle("barred", reason !== undefined);
    button.classList.toggle("legal", choosing && reason === undefined);
    button.setAttribute("aria-pressed", String(table.chosen.includes(place)));
    button.setAttribute("aria-disabled", String(!choosing || reason !== undefined));
    button.title = reason ?? "";
  });
  const isFree = document.activeElement === document.body || hand.contains(document.activeElement) || byId("actions").contains(document.activeElement);
  if (isNewQuestion && choosing && byKeyboard && isFree) all.find((button) => button.matches(".legal"))?.focus();
}

/** Raised cards answer one question about one hand of cards. @param {string[]} cards */
function noteQuestion(cards) {
  const { latest } = table;
  const asked = `${latest.prompt} ${cards}`;
  if (!latest.prompt) [table.chosen, question] = [[], ""];
  if (!isMyTurn() || asked === question) return false;
  question = asked;
  table.tip = "";
  table.chosen = latest.phase === "playing" && new Set(latest.legal).size === 1 ? [cards.indexOf(latest.legal[0])] : [];
  return true;
}

/** @param {string} card @param {number} place @param {string | false} mark */
function cardButton(card, place, mark) {
  const face = drawCard(card, table.scene.rules.stands_for);
  const label = `${face.getAttribute("aria-label")}${mark ? (mark === "new" ? ", just received" : ", from the kitty") : ""}`;
  const onclick = (/** @type {MouseEvent} */ event) => choose(card, place, event);
  return el("button", { "data-key": card, "data-mark": mark, "aria-label": label, onclick }, face);
}

/** @param {string} card @param {number} place @param {MouseEvent} event */
function choose(card, place, event) {
  const { scene, chosen } = table;
  const joker = jokerInWords(card, scene);
  if (table.sending) return;
  if (!isMyTurn() || !scene.choose) table.tip = joker || "It is not your turn yet.";
  else if (card in scene.barred) table.tip = scene.barred[card];
  else {
    const isRaised = chosen.includes(place);
    // Enter on a raised card, or a mouse's double click, is no slip of the thumb.
    const isMeant = event.detail === 0 ? byKeyboard : byMouse && event.detail === 2;
    if (scene.phase === "playing" && isMeant && (isRaised || event.detail === 2)) {
      table.chosen = [place];
      return confirmChoice();
    }
    table.chosen = isRaised ? chosen.filter((other) => other !== place) : [...chosen, place].slice(-scene.choose);
    table.tip = joker;
    if (table.result) dismissResult();
  }
  if (table.tip) speak(table.tip);
  redraw();
}

hand.addEventListener("keydown", (event) => {
  const all = buttons();
  const at = all.findIndex((button) => button === document.activeElement);
  const to = { ArrowLeft: at - 1, ArrowUp: at - 1, ArrowRight: at + 1, ArrowDown: at + 1, Home: 0, End: -1 }[event.key];
  if (event.repeat && event.key === "Enter") event.preventDefault();
  if (to === undefined) return;
  event.preventDefault();
  all.at(to % all.length)?.focus();
  redraw();
});
addEventListener("keydown", () => (byKeyboard = true));
addEventListener("pointerdown", (event) => ([byKeyboard, byMouse] = [false, event.pointerType === "mouse"]));
new ResizeObserver(() => requestAnimationFrame(redraw)).observe(hand);
