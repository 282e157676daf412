// The seats around the table, each with the card that it has played.

import { drawCard } from "../cards.js";
import { byId, el, fill } from "../dom.js";
import { plural } from "../time.js";
import { cardOf } from "./scene.js";
import { drawIfChanged, isInStep, table } from "./state.js";
import { nameOf, partnerOf, signed } from "./words.js";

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
  const { scene, latest } = table;
  const { trick, rules } = scene;
  latest.seats.forEach((sitter, seat) => {
    const { box, plate, slot } = placeOf(seat);
    const card = cardOf(trick, seat, players);
    const cancelled = Boolean(trick?.cancelled.includes(seat));
    const isDue = scene.waiting_for.includes(seat);
    const tag = cancelled ? "cancelled" : trick?.winner === seat ? "takes it" : card && trick?.leader === seat ? "led" : "";
    box.classList.toggle("due", isDue);
    box.classList.toggle("cancelled", cancelled);
    box.classList.toggle("winner", trick?.winner === seat);
    const hasPassed = scene.phase === "passing" && scene.waiting_for.length > 0 && !isDue;
    if (drawIfChanged(slot, [card, hasPassed], () => (card ? drawCard(card, rules.stands_for) : hasPassed && passedCards()))) {
      slot.classList.toggle("arriving", !isInStep());
    }
    slot.querySelector(".tag")?.remove();
    if (tag) slot.append(el("span", { class: "tag" }, tag));

    const points = scene.phase === "finished" ? 0 : (scene.points[seat] ?? 0);
    const marks = [
      rules.partners && (seat === partnerOf(scene, scene.seat) ? "partner" : `team ${"ABCDEF"[seat % (players / 2)]}`),
      sitter.player && sitter.bot && "bot playing",
    ].filter(Boolean);
    const winked = scene.winks.includes(seat);
    drawIfChanged(plate, [nameOf(seat), scene.scores[seat], points, marks, winked, isDue], () => [
      el("bdi", { class: "name", title: sitter.name }, nameOf(seat)),
      el(
        "span",
        { class: "tally" },
        el("span", {}, unseen("score "), String(scene.scores[seat]).replace("-", "−")),
        points !== 0 && el("b", {}, signed(points), unseen(" this hand")),
        winked && el("span", { role: "img", "aria-label": "winked" }, ";)"),
      ),
      marks.length > 0 && el("span", { class: "marks" }, marks.join(" · ")),
      isDue && unseen("to move"),
    ]);
  });
  const held = trick === scene.tricks.at(-1) && trick?.winner === null ? scene.held.length - trick.cards.length : scene.held.length;
  const kitty = scene.kitty_taker === null ? latest.kitty_size : 0;
  drawIfChanged(centre, [held, kitty], () => [held > 0 && pile(`${held} held`), !held && kitty > 0 && pile("kitty", plural(kitty, "card"))]);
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
    slot.querySelector(".tag")?.remove();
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

/** @param {string} label @param {string} [more] */
function pile(label, more) {
  return el("div", { class: "pile" }, el("span", { "aria-hidden": "true" }, drawCard(null)), label, more && unseen(more));
}
