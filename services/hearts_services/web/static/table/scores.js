// The score sheet.

import { address, api } from "../api.js";
import { byId, el, fill, messageOf } from "../dom.js";
import { here, table } from "./state.js";
import { figure, nameOf, signed } from "./words.js";

/** @import { Child } from "../dom.js" */
/** @typedef {{hand: number, last: number, score: number[], shooter: number | null}} Line */
/** @typedef {{seq: number, dispute: number, hand: number, kind: string, points: number[]}} Remedy */
/** @typedef {{lines: Line[], remedies: Remedy[], totals: number[]}} Sheet */
/** @typedef {{head: Child, cells: string[]}} Entry */

// With more, a phone cannot show a column for each.
const MOST_COLUMNS = 4;

let shown = "";

/** @param {boolean} opening */
export async function drawScores(opening) {
  const shows = String([table.latest.hand, table.latest.scores]);
  if (!opening && shows === shown) return;
  shown = shows;
  try {
    fill(byId("score-sheet"), scoreSheet(await api("GET", here("/sheet"))));
  } catch (error) {
    fill(byId("score-sheet"), el("p", { class: "note error" }, messageOf(error)));
  }
}

/** @param {Sheet} sheet */
function scoreSheet(sheet) {
  const { rules } = table.latest;
  const layOut = rules.players > MOST_COLUMNS ? rowForEachSeat : columnForEachSeat;
  const end = rules.hands ? `after hand ${rules.hands}` : `when someone reaches ${rules.target}`;
  const moon = sheet.lines.some(({ shooter }) => shooter !== null) ? " ☾ marks a moon." : "";
  return [
    el("div", { class: "scroll", tabindex: 0, role: "group", "aria-label": "Score sheet" }, layOut(entriesOf(sheet), sheet.totals)),
    el("p", { class: "muted small" }, `The game ends ${end}, and the lowest score wins.${moon}`),
    sheet.lines.length > 0 && link("/replay", "Replays, chart and exports", "button"),
  ];
}

/** The hands and the remedies, in the order that they came. @param {Sheet} sheet @returns {Entry[]} */
function entriesOf({ lines, remedies, totals }) {
  const hands = lines.map(({ hand, last, score, shooter }) => ({
    seq: last,
    head: link(`/hands/${hand}`, `Hand ${hand}`),
    cells: score.map((points, seat) => (seat === shooter ? `☾ ${figure(points)}` : figure(points))),
  }));
  const mended = remedies.map(({ seq, hand, kind, points }) => ({
    seq,
    head: link("/disputes", `Hand ${hand} ${kind === "void" ? "voided" : "adjusted"}`),
    cells: totals.map((_, seat) => (kind === "void" ? "–" : signed(points[seat]))),
  }));
  return [...hands, ...mended].sort((one, other) => one.seq - other.seq);
}

/** @param {Entry[]} entries @param {number[]} totals */
function columnForEachSeat(entries, totals) {
  return el(
    "table",
    {},
    heads(totals.map((_, seat) => name(seat))),
    el("tbody", {}, entries.map(({ head, cells }) => row(head, cells))),
    el("tfoot", {}, row("Total", totals.map(figure))),
  );
}

/** The totals and the latest hands come first, where they are in sight. @param {Entry[]} entries @param {number[]} totals */
function rowForEachSeat(entries, totals) {
  const latestFirst = [...entries].reverse();
  return el(
    "table",
    {},
    heads(["Total", ...latestFirst.map(({ head }) => head)]),
    el("tbody", {}, totals.map((total, seat) => row(name(seat), [el("b", {}, figure(total)), ...latestFirst.map(({ cells }) => cells[seat])]))),
  );
}

/** @param {Child[]} all */
const heads = (all) => el("thead", {}, el("tr", {}, el("td"), all.map((head) => el("th", { scope: "col", class: "number" }, head))));
/** @param {Child} head @param {Child[]} cells */
const row = (head, cells) => el("tr", {}, el("th", { scope: "row" }, head), cells.map((cell) => el("td", { class: "number" }, cell)));
/** @param {number} seat */
const name = (seat) => el("bdi", {}, nameOf(seat));
/** @param {string} rest @param {string} text @param {string} [look] */
const link = (rest, text, look) => el("a", { class: look, href: address(here(rest)) }, text);
