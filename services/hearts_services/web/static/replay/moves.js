// The line of play a trick a row, with its marks, notes and variations.

import { el } from "../dom.js";
import { decisionsAt } from "./analysis.js";
import { chip, knownTo, lineKey, markBadge, shared } from "./model.js";
import { notesOn, targetName } from "./notes.js";

/**
 * @typedef {import("./viewer.js").Viewer} Viewer
 * @typedef {import("./model.js").Frame} Frame
 * @typedef {import("./model.js").Target} Target
 */

const PREVIEW = 5;

/** A seat's own view stops at the present, as it did at the table. @param {Viewer} viewer */
export function drawMoves(viewer) {
  const frames = viewer.played.frames.slice(0, viewer.seat === null ? undefined : viewer.index + 1);
  /** @type {Map<string, Frame[]>} */
  const rows = new Map();
  for (const frame of frames) {
    const key = `${frame.at} ${frame.trick_number}`;
    rows.set(key, [...(rows.get(key) ?? []), frame]);
  }
  const lines = new Map(viewer.study.notes.flatMap(({ line }) => (line ? [[lineKey(line), line]] : [])));
  lines.delete(lineKey(viewer.played.line));
  const final = viewer.played.frames[viewer.played.frames.length - 1];
  const items = [...rows.values()].map((row) => {
    const partsHere = (/** @type {import("./model.js").Line} */ line) => {
      const play = Math.min(shared(line, viewer.played.line) + 1, final.play);
      return row.some((frame) => frame.at === "play" && frame.play === play);
    };
    return el("li", {}, drawRow(viewer, row), [...lines.values()].filter(partsHere).map((line) => drawVariation(viewer, line)));
  });
  return el("ol", { class: "plain moves" }, items);
}

/** @param {Viewer} viewer @param {Frame[]} row */
function drawRow(viewer, row) {
  const [first, last] = [row[0], row[row.length - 1]];
  const lineAt = (/** @type {Frame} */ frame) => (viewer.isAstray(frame) ? viewer.played.line : null);
  if (first.at === "play" && first.play) {
    const targets = row.map((frame) => ({ on: "play", number: frame.play, line: lineAt(frame) }));
    const trick = { on: "trick", number: first.trick_number, line: lineAt(last) };
    const winner = last.trick?.winner ?? null;
    const cards = row.map((frame, at) => drawStep(viewer, frame, [chip(viewer.played.line.plays[frame.play - 1]), ...marks(viewer, targets[at])]));
    const label = (/** @type {Target} */ { on, number }) => (on === "play" ? chip(viewer.played.line.plays[(number ?? 0) - 1]) : "");
    return [
      el("div", { class: "steps" }, el("b", {}, first.trick_number, marks(viewer, trick)), el("div", {}, cards), winner !== null && el("span", { class: "small muted taker" }, viewer.study.names[winner])),
      ...[...targets, trick].flatMap((target) => comments(viewer, target, label(target))),
    ];
  }
  const discard = first.at === "discard" ? knownTo(first, viewer.seat).discard.map(chip) : [];
  const name = { pass: "Pass", play: "Start of play", discard: "Discard", moon: "Moon" }[first.at] ?? "Deal";
  /** @type {Target[]} */
  const targets = [
    ...(first === viewer.played.frames[0] ? [{ on: "hand", number: null, line: null }] : []),
    ...(first.at === "pass" ? first.passed.flatMap((_, seat) => (viewer.sees(seat) ? [{ on: "pass", number: seat, line: null }] : [])) : []),
    ...(first.at === "discard" ? [{ on: "discard", number: null, line: lineAt(first) }] : []),
  ];
  return [
    drawStep(viewer, first, [name, ...discard, ...targets.flatMap((target) => marks(viewer, target))]),
    ...targets.flatMap((target) => comments(viewer, target, target.on === "pass" ? `${targetName(viewer, target)}.` : "")),
  ];
}

/** @param {Viewer} viewer @param {Frame} frame @param {(Node | string)[]} content */
function drawStep(viewer, frame, content) {
  const costly = decisionsAt(viewer, frame).some((decision) => decision.mistake);
  return el(
    "button",
    {
      class: `step${viewer.isAstray(frame) ? " astray" : ""}${costly ? " costly" : ""}`,
      title: frame.says,
      "data-step": `${frame.at}-${frame.play}`,
      "aria-current": frame === viewer.frame && "step",
      onclick: () => viewer.pick(viewer.played, frame.at, frame.play),
    },
    content,
    costly && el("span", { class: "unseen" }, "costly"),
  );
}

/** @param {Viewer} viewer @param {Target} target */
function marks(viewer, target) {
  return [...new Set(notesOn(viewer, target).flatMap((note) => note.mark ?? []))].map((mark) => markBadge(mark));
}

/** @param {Viewer} viewer @param {Target} target @param {Node | string} label */
function comments(viewer, target, label) {
  const notes = notesOn(viewer, target).filter((note) => note.text);
  return notes.map((note) => el("p", { class: "comment small" }, label, " ", note.author && el("b", {}, el("bdi", {}, note.author), ": "), note.text));
}

/** @param {Viewer} viewer @param {import("./model.js").Line} line */
function drawVariation(viewer, line) {
  const from = Math.min(shared(line, viewer.played.line), line.plays.length - 1);
  const about = notesOn(viewer, { on: "hand", number: null, line });
  const words = about.find((note) => note.text)?.text;
  return el(
    "button",
    { class: "variation small", onclick: () => viewer.follow(line, "play", from + 1).then(() => viewer.reveal()) },
    el("span", {}, "What if ", line.plays.slice(from, from + PREVIEW).map(chip), line.plays.length > from + PREVIEW && "…", marks(viewer, { on: "hand", number: null, line })),
    words && el("span", { class: "muted" }, words),
  );
}
