// The player's own cards. A tap only raises one: it takes the button below to play it.

import { drawCard } from "../cards.js";
import { byId, el } from "../dom.js";
import { confirmChoice } from "./actions.js";
import { dismissResult, speak } from "./playback.js";
import { sorted, suitOf, without } from "./scene.js";
import { drawIfChanged, isMyTurn, redraw, table } from "./state.js";
import { jokerInWords } from "./words.js";

// Of each card's width, at least this much is there to tap.
const LEAST_SHOWN = { usual: 0.56, large: 0.46 };
const BEST_SHOWN = 0.7;
/** What a card may be marked with, and how that is spoken. */
const MARKS = { new: "just received", kitty: "from the kitty", next: "a premove" };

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
  const fitting = (/** @type {number} */ shown) => Math.max(1, Math.floor((hand.clientWidth - width) / (width * shown)) + 1);
  const most = fitting(LEAST_SHOWN["largeCards" in document.documentElement.dataset ? "large" : "usual"]);
  // Its height holds as cards go, so that the table above stays still.
  const mostRows = Math.max(1, Math.ceil(mostCards / most));
  const rows = Math.min(mostRows, Math.ceil(cards.length / fitting(BEST_SHOWN)));
  hand.style.setProperty("--rows", String(mostRows));

  const ends = rowEnds(cards.map((card) => suitOf(card, scene)), rows, most);
  const marks = marksOf(cards);
  drawIfChanged(hand, [cards, ends, marks], () => {
    const all = cards.map((card, place) => cardButton(card, place, marks[place]));
    return ends.map((end, row) => el("div", { class: "fanned" }, all.slice(ends[row - 1], end)));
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

/**
 * Where each row ends: between two suits if the rows can hold that, and else evenly.
 * @param {(string | undefined)[]} suits @param {number} rows @param {number} most in one row
 */
function rowEnds(suits, rows, most) {
  const ends = [];
  for (let start = 0, left = rows; left > 0; left--) {
    const even = start + Math.ceil((suits.length - start) / left);
    const fits = (/** @type {number} */ end) => end > start && end - start <= most && end < suits.length && suits.length - end <= most * (left - 1);
    start = [0, -1, 1, -2, 2].map((shift) => even + shift).find((end) => fits(end) && suits[end - 1] !== suits[end]) ?? even;
    ends.push(start);
  }
  return ends;
}

/** Of twins, only as many are marked as were received. @param {string[]} cards @returns {(keyof MARKS | false)[]} */
function marksOf(cards) {
  const { scene, latest } = table;
  const isKitty = scene.phase === "discarding";
  let fresh = isKitty ? scene.kitty : scene.tricks.length ? [] : scene.received;
  const premoves = latest.prompt ? [] : Object.values(latest.premoves);
  return cards.map((card, place) => {
    const isFresh = fresh.includes(card);
    fresh = without(fresh, [card]);
    if (premoves.includes(card) && cards.indexOf(card) === place) return "next";
    return isFresh && (isKitty ? "kitty" : "new");
  });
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

/** @param {string} card @param {number} place @param {keyof MARKS | false} mark */
function cardButton(card, place, mark) {
  const face = drawCard(card, table.scene.rules.stands_for);
  const label = `${face.getAttribute("aria-label")}${mark ? `, ${MARKS[mark]}` : ""}`;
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
