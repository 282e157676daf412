// What is going on, in words: the heading, the facts of the hand, whose turn it is, and the clock.

import { drawSuit, SUIT_NAMES } from "../cards.js";
import { byId, el, toast } from "../dom.js";
import { plural, span } from "../time.js";
import { openSheet } from "./sheets.js";
import { drawIfChanged, isInStep, isMyTurn, now, table } from "./state.js";
import { cardsInWords, nameOf, namesOf, twinsInWords } from "./words.js";

const title = byId("heading").textContent;

/** @param {string} id @param {string} text */
function write(id, text) {
  drawIfChanged(byId(id), text, () => text);
}

export function drawStatus() {
  const { scene } = table;
  const { hands, target } = scene.rules;
  const hand = `Hand ${scene.hand}${hands && scene.hand <= hands ? ` of ${hands}` : ""}`;
  write("heading", scene.hand ? hand : "A new table");
  write("subheading", `${scene.seat === null ? "Watching · " : ""}${title}${hands ? "" : ` · to ${target}`}`);
  write("headline", headline());
  write("detail", table.tip || detail());
  byId("playing").classList.toggle("my-turn", isMyTurn());
  drawFacts();
  drawClock();
}

function headline() {
  const { scene, latest } = table;
  if (table.catchingUp) return "Since you were last here…";
  if (scene.phase === "finished") return "The game is over";
  if (!isMyTurn()) {
    const others = scene.waiting_for.filter((seat) => seat !== scene.seat);
    return isInStep() && others.length ? `Waiting for ${namesOf(others)}` : "";
  }
  const players = latest.rules.players;
  const receiver = ((((latest.seat ?? 0) + latest.pass_offset) % players) + players) % players;
  if (scene.phase === "passing") return `Pass ${plural(scene.choose, "card")} to ${nameOf(receiver)}`;
  if (scene.phase === "discarding") return `Discard ${plural(scene.choose, "card")}`;
  if (scene.phase === "choosing_moon") return "You shot the moon!";
  return scene.trick?.cards.length ? "Your turn" : "Your lead";
}

function detail() {
  const { scene, note } = table;
  const twins = scene.trick?.winner === null && scene.trick !== scene.tricks.at(-1) ? twinsInWords(scene) : "";
  if (scene.phase === "finished") return "";
  if (!isMyTurn()) return twins || note.text;
  if (scene.phase === "passing") return "You see what you get once everyone has passed.";
  if (scene.phase === "discarding") return "You picked up the kitty. Put as many back, face down. Any points in them are yours.";
  if (scene.phase === "choosing_moon") {
    return "You took every penalty card. Add their points to everyone else’s score, or subtract them from your own.";
  }
  const reason = Object.values(scene.barred)[0];
  return twins || (note.explains || !scene.trick?.cards.length ? note.text || reason : reason || note.text) || "";
}

function drawFacts() {
  const { scene, latest } = table;
  const { rules, trump, hearts_broken: broken, kitty, kitty_taker: taker } = scene;
  const isOn = scene.phase !== "finished";
  const kittyIs = kitty.length ? `It held ${cardsInWords(kitty)}.` : "Any points in it count for whoever takes it.";
  /** Its suit, its label, and what it means. @type {([string | null, string, string] | false)[]} */
  const facts = [
    rules.must_break_hearts && [
      "H",
      broken ? "Broken" : "Unbroken",
      broken ? "Hearts are broken, so they may be led." : "Hearts may not be led until they are broken, as when someone throws one away.",
    ],
    rules.trumps !== "none" && [
      trump,
      trump ? "Trumps" : "No trumps",
      trump ? `Trumps are ${SUIT_NAMES[trump]}: they beat every other suit.` : "No suit is trumps in this hand.",
    ],
    latest.kitty_size > 0 && [
      null,
      taker === null ? "Kitty" : `Kitty: ${nameOf(taker)}`,
      `The kitty is the ${plural(latest.kitty_size, "card")} left over from the deal. ${kittyIs}`,
    ],
  ];
  drawIfChanged(byId("facts"), [isOn, facts, scene.tricks.length > 0], () =>
    isOn
      ? [
          ...facts.map((fact) => fact && factButton(...fact)),
          el("button", { class: "last", disabled: !scene.tricks.length, onclick: () => openSheet("tricks") }, "Last trick"),
        ]
      : [],
  );
}

/** @param {string | null} suit @param {string} label @param {string} meaning */
function factButton(suit, label, meaning) {
  const onclick = () => toast(meaning);
  return el("button", { class: label === "Broken" && "broken", title: meaning, onclick }, suit && drawSuit(suit), el("span", {}, label));
}

export function drawClock() {
  const { deadline, paused_until: paused } = table.latest;
  const clock = byId("clock");
  const left = deadline ? (Date.parse(deadline) - now()) / 1000 : 0;
  clock.hidden = !deadline || Boolean(paused) || !(isInStep() || isMyTurn());
  clock.classList.toggle("bad", left < 11);
  write("clock", left > 0 ? `${span(Math.ceil(left))} left` : "Time is up");
}
