// Looking back: the score sheet, this hand's tricks, and the story so far.

import { address, api } from "../api.js";
import { drawCard } from "../cards.js";
import { byId, el, fill, messageOf } from "../dom.js";
import { when } from "../time.js";
import { drawIfChanged, here, table } from "./state.js";
import { figure, nameOf, signed } from "./words.js";

/** @import { Trick } from "./shapes.js" */
/** @typedef {{hand: number, last: number, score: number[], shooter: number | null}} Line */
/** @typedef {{seq: number, dispute: number, hand: number, kind: string, points: number[]}} Remedy */

let scoresShown = "";

/** @param {boolean} opening */
export async function drawScores(opening) {
  const shows = String([table.latest.hand, table.latest.scores]);
  if (!opening && shows === scoresShown) return;
  scoresShown = shows;
  try {
    fill(byId("score-sheet"), scoreSheet(await api("GET", here("/sheet"))));
  } catch (error) {
    fill(byId("score-sheet"), el("p", { class: "note error" }, messageOf(error)));
  }
}

/** @param {{lines: Line[], remedies: Remedy[], totals: number[]}} sheet */
function scoreSheet({ lines, remedies, totals }) {
  const { rules } = table.latest;
  const link = (/** @type {string} */ rest, /** @type {string} */ text) => el("a", { href: address(here(rest)) }, text);
  /** @param {Node | string} head @param {string[]} cells */
  const row = (head, cells) => el("tr", {}, el("th", { scope: "row" }, head), cells.map((cell) => el("td", { class: "number" }, cell)));
  const hands = lines.map(({ hand, last, score, shooter }) => ({
    seq: last,
    row: row(link(`/hands/${hand}`, `Hand ${hand}`), score.map((points, seat) => (seat === shooter ? `☾ ${figure(points)}` : figure(points)))),
  }));
  const mended = remedies.map(({ seq, hand, kind, points }) => ({
    seq,
    row: row(link("/disputes", `Hand ${hand} ${kind === "void" ? "voided" : "adjusted"}`), totals.map((_, seat) => (kind === "void" ? "–" : signed(points[seat])))),
  }));
  const names = totals.map((_, seat) => el("th", { scope: "col", class: "number" }, el("bdi", {}, nameOf(seat))));
  const sheet = el(
    "table",
    {},
    el("thead", {}, el("tr", {}, el("td"), names)),
    el("tbody", {}, [...hands, ...mended].sort((one, other) => one.seq - other.seq).map(({ row }) => row)),
    el("tfoot", {}, row("Total", totals.map(figure))),
  );
  const end = rules.hands ? `after hand ${rules.hands}` : `when someone reaches ${rules.target}`;
  const moon = lines.some(({ shooter }) => shooter !== null) ? " ☾ marks a moon." : "";
  return [
    el("div", { class: "scroll", tabindex: 0, role: "group", "aria-label": "Score sheet" }, sheet),
    el("p", { class: "muted small" }, `The game ends ${end}, and the lowest score wins.${moon}`),
    lines.length > 0 && el("a", { class: "button", href: address(here("/replay")) }, "Replays, chart and exports"),
  ];
}

export function drawTricks() {
  const { tricks, passed, received, discard, kitty, hand, rules } = table.scene;
  /** @param {string} heading @param {string[]} cards */
  const shown = (heading, cards) =>
    cards.length > 0 &&
    el("section", { class: "stack tight" }, el("h3", {}, heading), el("div", { class: "cards" }, cards.map((card) => drawCard(card, rules.stands_for))));
  drawIfChanged(byId("trick-list"), [hand, tricks.length, kitty, discard], () => [
    ...tricks.map((trick, index) => trickSection(trick, index + 1)).reverse(),
    shown("The kitty", kitty),
    shown("You discarded", discard),
    shown("You passed", passed),
    shown("You received", received),
  ]);
}

/** @param {Trick} trick @param {number} number */
function trickSection(trick, number) {
  const { rules, hand, seat: mine } = table.scene;
  const cards = trick.cards.map((card, turn) => {
    const seat = (trick.leader + turn) % rules.players;
    const cancelled = trick.cancelled.includes(seat);
    return el(
      "li",
      { class: cancelled ? "cancelled" : seat === trick.winner && "winner" },
      el("div", { class: "slot" }, drawCard(card, rules.stands_for), cancelled && el("span", { class: "tag struck" }, "cancelled")),
      el("bdi", {}, nameOf(seat)),
    );
  });
  const dispute = address(here("/disputes/new", { hand, trick: number }));
  return el(
    "section",
    { class: "stack tight" },
    el(
      "div",
      { class: "row" },
      el("h3", { class: "grow" }, `Trick ${number}: ${trick.winner === null ? "held for the next winner" : `${nameOf(trick.winner)} took it`}`),
      mine !== null && el("a", { class: "small", href: dispute, "aria-label": `Dispute trick ${number}` }, "Dispute"),
    ),
    el("ol", { class: "plain cards played" }, cards),
  );
}

export function drawStory() {
  drawIfChanged(byId("story-lines"), table.story.length, () =>
    table.story.map(({ at, text }) => el("li", {}, el("span", { class: "grow" }, text), el("time", { class: "muted small" }, when(at)))).reverse(),
  );
}
