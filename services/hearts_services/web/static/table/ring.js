// The seats around the table, each with the card that it has played.

import { drawCard } from "../cards.js";
import { byId, el, fill, toast } from "../dom.js";
import { cardOf } from "./scene.js";
import { drawIfChanged, isInStep, table } from "./state.js";
import { cardsInWords, figure, kittyInWords, nameOf, partnerOf, signed } from "./words.js";

// Each far from its neighbours, and from the felt.
const HUES = [205, 15, 280, 40, 335, 230, 95, 0, 260, 28, 310, 190];

const ring = byId("ring");
const players = table.latest.rules.players;
const centre = el("div", { class: "centre" });

// Clockwise from the player's own, which is in the middle of the near side.
const near = players <= 6 ? 0 : players <= 10 ? 1 : 2;
const sides = players <= 3 ? 0 : 1;
const places = Array.from({ length: players }, () => {
  const [plate, slot] = [el("div", { class: "plate" }), el("div", { class: "slot" })];
  return { plate, slot, box: el("div", { class: "place" }, plate, slot) };
});
const boxes = places.map(({ box }) => box);
const far = boxes.slice(1 + near + sides, players - near - sides);

ring.dataset.crowd = players <= 4 ? "few" : players <= 8 ? "some" : "many";
fill(
  ring,
  el("div", { class: "side near" }, boxes.slice(players - near), boxes.slice(0, near + 1)),
  el("div", { class: "side left" }, sides > 0 && boxes[near + 1]),
  el("div", { class: "side far" }, far),
  el("div", { class: "side right" }, sides > 0 && boxes[players - near - 1]),
  centre,
);

const placeOf = (/** @type {number} */ seat) => places[(seat - (table.latest.seat ?? 0) + players) % players];

export function drawRing() {
  for (let seat = 0; seat < players; seat++) {
    drawSlot(seat);
    drawPlate(seat);
  }
  drawPiles();
}

/** @param {number} seat */
function drawSlot(seat) {
  const { trick, rules, phase, waiting_for: due } = table.scene;
  const { box, slot } = placeOf(seat);
  const card = cardOf(trick, seat, players);
  const cancelled = Boolean(trick?.cancelled.includes(seat));
  box.classList.toggle("due", due.includes(seat));
  box.classList.toggle("cancelled", cancelled);
  box.classList.toggle("winner", trick?.winner === seat);
  // Where no card lies, the seat has a counter, in the colour of its side.
  slot.dataset.letters = lettersOf(table.latest.seats[seat]);
  slot.style.setProperty("--hue", String(HUES[seat % (rules.partners ? players / 2 : players)]));
  const hasPassed = phase === "passing" && due.length > 0 && !due.includes(seat);
  if (drawIfChanged(slot, [card, hasPassed], () => (card ? drawCard(card, rules.stands_for) : hasPassed && passedCards()))) {
    slot.classList.toggle("arriving", !isInStep());
  }
  removeTags(slot);
  if (cancelled) slot.append(el("span", { class: "tag struck" }, "cancelled"));
  if (trick?.winner === seat) slot.append(el("span", { class: "tag" }, "takes it"));
  else if (card && trick?.leader === seat) slot.append(el("span", { class: "tag" }, "led"));
}

/** @param {number} seat */
function drawPlate(seat) {
  const { scene, latest } = table;
  const sitter = latest.seats[seat];
  const points = scene.phase === "finished" ? 0 : (scene.points[seat] ?? 0);
  const isDue = scene.waiting_for.includes(seat);
  const isPartner = seat === partnerOf(scene, scene.seat);
  const winked = scene.winks.includes(seat);
  const side = isPartner ? (winked ? "let’s shoot!" : "partner") : seat !== scene.seat && `team ${"ABCDEF"[seat % (players / 2)]}`;
  const mark = sitter.player && sitter.bot ? "stand-in" : scene.rules.partners && side;
  drawIfChanged(placeOf(seat).plate, [nameOf(seat), scene.scores[seat], points, mark, winked, isDue], () => [
    el("bdi", { class: "name", title: sitter.name }, nameOf(seat)),
    el(
      "span",
      { class: "tally" },
      el("span", {}, unseen("score "), figure(scene.scores[seat])),
      points !== 0 && el("b", { class: points < 0 && "bonus" }, signed(points), unseen(" this hand")),
      winked && el("span", { role: "img", "aria-label": "winked" }, ";)"),
    ),
    mark && el("span", { class: "mark" }, mark),
    isDue && unseen("to move"),
  ]);
}

/** Held cards were played for all to see, so they lie face up. */
function drawPiles() {
  const { scene } = table;
  const { trick } = scene;
  const isStillOut = trick === scene.tricks.at(-1) && trick?.winner === null;
  const held = isStillOut ? scene.held.slice(0, -trick.cards.length) : scene.held;
  // A phone has room for one pile.
  const hasKitty = !held.length && scene.kitty_taker === null && scene.kitty_size > 0;
  drawIfChanged(centre, [held, hasKitty], () => [
    held.length > 0 && pile(held[0], `${held.length} held`, `Nobody could win these, so the next winner takes them too: ${cardsInWords(held)}.`),
    hasKitty && pile(null, "Kitty", kittyInWords(scene)),
  ]);
}

/** Slides a finished trick to whoever took it. Gives how long that takes, in milliseconds. */
export function sweepTrick() {
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) return 0;
  const winner = table.scene.trick?.winner ?? null;
  const to = (winner === null ? centre : placeOf(winner).plate).getBoundingClientRect();
  for (const { slot } of places) {
    const from = slot.getBoundingClientRect();
    const [x, y] = [to.x + to.width / 2 - from.x - from.width / 2, to.y + to.height / 2 - from.y - from.height / 2];
    const gone = { transform: `translate(${x}px, ${y}px) scale(0.4)`, opacity: 0 };
    removeTags(slot);
    slot.querySelector(".card")?.animate([gone], { duration: 260, easing: "ease-in", fill: "forwards" });
  }
  return 260;
}

/** @param {string} text */
function unseen(text) {
  return el("span", { class: "unseen" }, text);
}

function passedCards() {
  const back = drawCard(null);
  back.setAttribute("aria-label", "has passed");
  return back;
}

/** @param {Element} slot */
function removeTags(slot) {
  for (const tag of slot.querySelectorAll(".tag")) tag.remove();
}

/** Two, since a lone A or K would read as a card; and none for a bot. @param {import("./shapes.js").Sitter} sitter */
function lettersOf({ name, player }) {
  return player && name ? [...name].slice(0, 2).join("") : "";
}

/** @param {string | null} top @param {string} label @param {string} meaning */
function pile(top, label, meaning) {
  const card = el("span", { "aria-hidden": "true" }, drawCard(top, table.scene.rules.stands_for));
  return el("button", { class: "pile", title: meaning, onclick: () => toast(meaning) }, card, label);
}
