// A run of hands: the totals as a chart, and the score sheet with a link to each hand.

import { el } from "../dom.js";
import { drawChart } from "./chart.js";

/** @param {import("./model.js").Game} game @param {(number: number) => string} linkTo */
export function drawGame({ names, hands, totals }, linkTo) {
  if (!hands.length) return [el("p", { class: "note" }, "No hand has been finished yet.")];
  const link = (/** @type {import("./model.js").Summary} */ hand) =>
    el("a", { class: "hand-link", href: linkTo(hand.number) }, `Hand ${hand.number}`);
  if (!names.length) {
    return [el("ul", { class: "panel plain" }, hands.map((hand) => el("li", {}, link(hand), " ", hand.title)))];
  }
  const before = hands.map((hand) => hand.totals.map((total, seat) => total - (hand.score?.[seat] ?? 0)));
  // Each hand's totals once any adjustment that follows it has been made.
  const after = [...before.slice(1), totals];
  const chart = drawChart({
    label: "Each player's total after each hand",
    series: names.map((name, seat) => ({ seat, name, points: [before[0], ...after].map((each, at) => [at, each[seat]]) })),
    width: Math.min(innerWidth - 68, 480),
    along: "Totals, by hand",
    ticks: hands.map((hand, at) => [at + 1, hand.number]),
    onPick: (at) => location.assign(linkTo(hands[Math.max(at, 1) - 1].number)),
  });
  const number = { class: "number" };
  /** What the hands' scores do not account for. @param {string} label @param {number[]} points */
  const aside = (label, points) => points.some(Boolean) && el("tr", {}, el("th", { scope: "row" }, label), points.map((each) => el("td", number, each)));
  const rows = hands.flatMap((hand, at) => {
    const cells = names.map((_, seat) => el("td", number, hand.shooter === seat && el("span", { class: "badge" }, "moon"), " ", hand.score?.[seat] ?? "–"));
    const adjusted = after[at].map((total, seat) => total - hand.totals[seat]);
    return [el("tr", {}, el("th", { scope: "row" }, link(hand)), cells), aside("Adjusted", adjusted)];
  });
  const sheet = el(
    "table",
    {},
    el("thead", {}, el("tr", {}, el("th", {}, "Replay"), names.map((name) => el("th", number, name)))),
    el("tbody", {}, aside("Before", before[0]), rows),
    el("tfoot", {}, el("tr", {}, el("th", { scope: "row" }, "Total"), totals.map((total) => el("td", number, total)))),
  );
  return [el("div", { class: "game-sheet" }, el("div", { class: "panel" }, chart), el("div", { class: "panel scroll" }, sheet))];
}

/**
 * A hand's heading, with the way to the hands on either side.
 * @param {string} title @param {string} about @param {number} number @param {number[]} numbers
 * @param {(number: number) => string} linkTo @param {string | null} gameLink
 */
export function drawHeading(title, about, number, numbers, linkTo, gameLink) {
  const beside = (/** @type {number} */ other, /** @type {string} */ label, /** @type {string} */ sign) =>
    numbers.includes(other) && el("a", { class: "button quiet", href: linkTo(other), "aria-label": label }, sign);
  const nav = gameLink && el(
    "nav",
    { class: "row no-print", "aria-label": "Hands" },
    beside(number - 1, "Previous hand", "‹"),
    el("a", { class: "button quiet", href: gameLink }, "All hands"),
    beside(number + 1, "Next hand", "›"),
  );
  return el("header", { class: "replay-heading" }, el("h1", {}, title), nav, el("p", { class: "small muted" }, about));
}
