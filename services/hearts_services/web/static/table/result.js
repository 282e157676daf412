// The score of a hand that has just ended, and of the game.

import { address, api } from "../api.js";
import { drawCard } from "../cards.js";
import { byId, el, onSubmit } from "../dom.js";
import { joinTable } from "../seating.js";
import { dismissResult } from "./playback.js";
import { drawIfChanged, here, table } from "./state.js";
import { figure, listed, nameOf, signed } from "./words.js";

export function drawResult() {
  const { scene, result, rematch } = table;
  const isOver = scene.phase === "finished";
  const panel = byId("result");
  panel.hidden = !isOver && !result;
  byId("ring").toggleAttribute("inert", !panel.hidden);
  drawIfChanged(panel, [isOver, result, scene.scores, scene.winners, rematch], () => {
    if (!isOver && !result) return null;
    const replay = el("a", { class: "button", href: address(here(isOver ? "/replay" : `/hands/${result?.hand}`)) }, "Replay");
    const next = isOver ? scene.seat !== null && rematchForm() : el("button", { class: "primary", onclick: dismissResult }, "Carry on");
    return [
      scene.status === "won" && el("div", { class: "laurels", "aria-hidden": "true" }, ["QH", "AH", "KH"].map((card) => drawCard(card))),
      el("h2", {}, isOver ? verdict() : `Hand ${result?.hand} is over`),
      moons(),
      standings(isOver),
      isOver && rematch && el("p", { class: "note" }, el("bdi", {}, rematch.host), " has set up a rematch."),
      el("div", { class: "row" }, scene.hand > 0 && replay, next),
    ];
  });
}

function verdict() {
  const { status, winners } = table.scene;
  if (status === "abandoned") return "The game was abandoned";
  return winners.length > 3 ? `${winners.length} players share the win` : `${listed(winners.map(nameOf))} won`;
}

function moons() {
  const { shooter = null, easy = [] } = table.result ?? {};
  if (shooter !== null) return el("p", { class: "note warning" }, `${nameOf(shooter)} shot the moon, by taking every penalty card.`);
  return easy.length > 0 && el("p", { class: "note warning" }, `${listed(easy.map(nameOf))} made an easy moon, with one of every heart.`);
}

/** The lowest first. @param {boolean} isOver */
function standings(isOver) {
  const { scene, result } = table;
  const seats = scene.scores.map((_, seat) => seat).sort((one, other) => scene.scores[one] - scene.scores[other]);
  const row = (/** @type {number} */ seat) =>
    el(
      "li",
      { class: [seat === scene.seat && "me", isOver && scene.winners.includes(seat) && "won"].filter(Boolean).join(" ") },
      el("bdi", { class: "grow" }, nameOf(seat)),
      result && el("span", { class: "muted" }, signed(result.score[seat]), el("span", { class: "unseen" }, " this hand, total")),
      el("b", {}, figure(scene.scores[seat])),
    );
  return el("ol", { class: "plain standings" }, seats.map(row));
}

function rematchForm() {
  const form = el("form", {}, el("button", { class: "primary" }, table.rematch ? "Join the rematch" : "Rematch"));
  onSubmit(form, async () => joinTable(await api("POST", here("/rematch"))));
  return form;
}
