// What each decision cost: the one just made, and the whole hand's.

import { el } from "../dom.js";
import { drawChart } from "./chart.js";
import { chip, tenths } from "./model.js";

/**
 * @typedef {import("./viewer.js").Viewer} Viewer
 * @typedef {import("./model.js").Decision} Decision
 */

/** The decisions that led to a frame, if the viewer's seat could see them. @param {Viewer} viewer */
export function decisionsAt(viewer, frame = viewer.frame) {
  if (viewer.isAstray(frame)) return [];
  return visible(viewer).filter((decision) => decision.kind === frame.at && decision.play === frame.play);
}

/** @param {Viewer} viewer */
function visible({ study, seat }) {
  return (study.analysis?.decisions ?? []).filter((decision) => seat === null || decision.seat === seat);
}

/** @param {Viewer} viewer @param {Decision} decision */
export function drawDecision(viewer, decision) {
  const { chosen, choices, cost } = decision;
  const name = viewer.study.names[decision.seat];
  if (choices.length === 1) return el("p", { class: "small muted" }, `${name} had no choice.`);
  const best = choices[0].cards.map(chip);
  const verdict = decision.mistake
    ? [`cost about ${tenths(cost)} points (±${tenths(decision.cost_error)}). Better was `, ...best, "."]
    : cost > 0
      ? ["was not clearly worse than ", ...best, "."]
      : ["was the best."];
  const tryCard = decision.kind === "play" && viewer.hooks.tryInstead;
  const options = choices.map((choice) => {
    const isChosen = String(choice.cards) === String(chosen.cards);
    const content = [...choice.cards.map(chip), tenths(choice.points)];
    const attributes = { class: `option${isChosen ? " chosen" : ""}` };
    return tryCard && !isChosen
      ? el("button", { ...attributes, title: "Try this card instead", onclick: () => tryCard(choice.cards[0]) }, content)
      : el("span", attributes, content);
  });
  return el(
    "div",
    { class: `stack tight verdict note${decision.mistake ? " error" : ""}` },
    el("p", {}, `${name}'s `, chosen.cards.map(chip), " ", verdict),
    el("div", { class: "options", role: "group", "aria-label": "Expected points for each choice" }, options),
  );
}

/** @param {Viewer} viewer @param {import("./model.js").Analysis} analysis */
export function drawAnalysis(viewer, analysis) {
  const { names, played } = viewer.study;
  const decisions = visible(viewer);
  const end = played.line.plays.length;
  const point = (/** @type {Decision} */ decision) => [decision.play, decision.chosen.points];
  const series = [...new Set(decisions.map((decision) => decision.seat))].sort((a, b) => a - b).map((seat) => {
    const own = decisions.filter((decision) => decision.seat === seat);
    const points = [...own.map(point), [end, analysis.score[seat]]];
    return { seat, name: `${names[seat]} lost ${tenths(analysis.lost[seat])}`, points, flagged: own.filter((each) => each.mistake).map(point) };
  });
  const costly = decisions.filter((decision) => decision.mistake).sort((a, b) => b.cost - a.cost);
  const trickOf = (/** @type {number} */ play) => played.frames.find((frame) => frame.play === play)?.trick_number ?? 0;
  return [
    drawChart({
      label: "Each player's expected points through the hand",
      series,
      width: 340,
      along: "Expected points, by trick",
      ticks: [...new Map(played.frames.filter((frame) => frame.play).map((frame) => [frame.trick_number, frame.play]))].map(([trick, play]) => [play, trick]),
      cursor: viewer.isAstray() ? undefined : viewer.frame.play,
      onPick: (play) => viewer.show(played, "play", play),
    }),
    el("h3", {}, costly.length ? "Costly decisions" : "No decision was clearly a mistake"),
    el("ul", { class: "plain costly" }, costly.map((decision) => {
      const where = decision.kind === "play" ? `trick ${trickOf(decision.play)}` : decision.kind;
      const button = el(
        "button",
        { class: "quiet", onclick: () => viewer.pick(played, decision.kind, decision.play) },
        el("span", { class: "grow" }, `${names[decision.seat]}, ${where}: `, decision.chosen.cards.map(chip), " rather than ", decision.choices[0].cards.map(chip)),
        el("span", { class: "badge bad" }, `+${tenths(decision.cost)}`),
      );
      return el("li", {}, button);
    })),
    el("p", { class: "small muted" }, "Estimated by simulation, from only what each player could know."),
  ];
}
