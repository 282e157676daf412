// One position: the trick, and each seat's cards.

import { cardName, drawCard } from "../cards.js";
import { el } from "../dom.js";
import { chip, knownTo, sideBySide } from "./model.js";

/**
 * @typedef {import("./model.js").Frame} Frame
 * @typedef {object} Look
 * @property {import("./model.js").Study} study
 * @property {Frame} frame
 * @property {number | null} seat whose view it is; null for all cards open
 * @property {number} most the most cards that a seat holds at the start
 * @property {string[]} better cards that the last mover would have done better to choose
 * @property {number[]} picked places in the hand on turn
 * @property {((place: number) => void) | undefined} onCard
 */

const CROWD = 6;

/** @param {Look} look */
export function drawBoard(look) {
  const { names } = look.study;
  const seats = el("div", { class: "holdings" }, names.map((_, seat) => drawSeat(look, seat)));
  seats.style.setProperty("--most", String(look.most));
  return el("div", { class: `felt replay-board${names.length >= CROWD ? " crowd" : ""}` }, drawTrick(look), seats, drawAside(look));
}

/** @param {Look} look */
function drawTrick({ study, frame }) {
  const { trick } = frame;
  const places = study.names.map((_, place) => {
    const seat = ((trick?.leader ?? 0) + place) % study.names.length;
    const card = trick?.cards[place];
    const fate = trick?.winner === seat ? "wins" : trick?.cancelled.includes(seat) ? "cancelled" : "";
    const fresh = frame.at === "play" && frame.mover === seat;
    return el(
      "li",
      { class: `${fate}${fresh ? " fresh" : ""}` },
      card ? drawCard(card, study.stands_for) : el("span", { class: "gap" }),
      el("span", { class: "who" }, study.names[seat]),
      fate && el("span", { class: "unseen" }, fate),
    );
  });
  return el("ol", { class: "plain replay-trick", "aria-label": `Trick ${frame.trick_number || 1}` }, places);
}

/** @param {Look} look @param {number} seat */
function drawSeat(look, seat) {
  const { study, frame } = look;
  const points = frame.score ? frame.score[seat] : knownTo(frame, look.seat).points[seat];
  const total = study.totals.length > 0 && `${study.totals[seat] + (frame.score?.[seat] ?? 0)} in all`;
  const isOpen = look.seat === null || look.seat === seat;
  const onTurn = frame.turn.includes(seat);
  return el(
    "div",
    { class: `holding${onTurn ? " on-turn" : ""}`, role: "group", "aria-label": study.names[seat] + (onTurn ? ", on turn" : ""), "data-seat": seat },
    el(
      "div",
      { class: "holder" },
      el("b", {}, study.names[seat]),
      el("span", { class: points ? "badge" : "" }, frame.score ? `scores ${points}` : `${points} ${points === 1 ? "pt" : "pts"}`),
      total && el("span", {}, total),
    ),
    isOpen
      ? el("div", { class: "fan" }, drawCards(look, seat))
      : el("div", { class: "fan", role: "img", "aria-label": `${frame.counts[seat]} cards, face down` }, Array.from({ length: frame.counts[seat] }, () => el("span", {}, drawCard(null)))),
  );
}

/** @param {Look} look @param {number} seat */
function drawCards({ study, frame, better, picked, onCard }, seat) {
  const chooses = frame.turn.length === 1 && frame.turn[0] === seat && frame.legal.length > 0;
  const raised = [...(frame.at === "pass" ? frame.passed[seat] : frame.play ? [] : frame.received[seat])];
  return sideBySide(frame.cards[seat]).map(({ card, place }) => {
    // One copy for each, where there are two decks.
    const isRaised = (raised.includes(card) && raised.splice(raised.indexOf(card), 1)) || (chooses && picked.includes(place));
    const isLegal = chooses && frame.legal.includes(card);
    const looks = [isRaised && "raised", chooses && !isLegal && "barred", frame.mover === seat && better.includes(card) && "better"];
    const face = drawCard(card, study.stands_for);
    const attributes = { class: looks.filter(Boolean).join(" ") };
    if (!isLegal || !onCard) return el("span", attributes, face);
    const verb = frame.phase === "discarding" ? "Discard" : "Play";
    return el("button", { ...attributes, "aria-label": `${verb} the ${cardName(card)}`, onclick: () => onCard(place) }, face);
  });
}

/** @param {Look} look */
function drawAside({ study, frame, seat }) {
  const { kitty, discard } = knownTo(frame, seat);
  const taker = frame.kitty_taker === null ? "" : `, taken by ${study.names[frame.kitty_taker]}`;
  const swaps = seat === null ? {} : { Passed: frame.passed[seat], Received: frame.received[seat] };
  const parts = [
    ...Object.entries(swaps).map(([verb, cards]) => cards.length > 0 && el("span", {}, `${verb}: `, cards.map(chip))),
    frame.kitty_size > 0 && el("span", {}, "Kitty: ", kitty.length ? kitty.map(chip) : "face down", taker),
    discard.length > 0 && el("span", {}, "Discarded: ", discard.map(chip)),
    frame.held > 0 && el("span", {}, `${frame.held} cards wait for the next winner`),
  ];
  return parts.some(Boolean) && el("p", { class: "row small" }, parts);
}
