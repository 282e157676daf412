// The table's menu: its other pages, its links, and ways to step away.

import { address } from "../api.js";
import { ask } from "../ask.js";
import { byId, el } from "../dom.js";
import { linkBox } from "../sharing.js";
import { span } from "../time.js";
import { change } from "./connection.js";
import { soleCardOption } from "./premoves.js";
import { receiptButton } from "./receipts.js";
import { closeSheets } from "./sheets.js";
import { drawIfChanged, here, opening, table } from "./state.js";

const PAUSES = [300, 3600, 86400, 3 * 86400, 7 * 86400, 14 * 86400];

export function drawMenu() {
  const view = table.latest;
  const me = view.seat === null ? null : view.seats[view.seat];
  const inPlay = view.status === "playing";
  const link = (/** @type {string} */ path, /** @type {string} */ text) => el("a", { href: address(path) }, text);
  const receipt = receiptButton("latest");
  drawIfChanged(byId("menu-items"), [view.status, view.hand, me, view.spectator, view.paused_until, view.sole_card, Boolean(receipt)], () => [
    el(
      "div",
      { class: "links" },
      el("button", { "data-opens": "rules" }, "Rules"),
      view.hand > 0 && [
        el("button", { "data-opens": "story" }, "What happened"),
        link(here("/replay"), "Replays, chart and exports"),
        link(here("/disputes"), "Disputes"),
      ],
      me && link("/notices", "Notices when it is your turn"),
    ),
    me && (inPlay || view.status === "waiting") && section("Step away", stepAway(inPlay)),
    view.spectator !== null &&
      section("Let someone watch", [
        el("p", { class: "muted small" }, "This link shows no hidden card."),
        linkBox("Spectator link", `${opening.link}?spectator=${view.spectator}`, "Watch our game of Hearts."),
        el("button", { onclick: () => change("POST", "/spectator") }, "Replace the link, and stop the old one"),
      ]),
    section("Signed log and receipt", [
      el("p", { class: "muted small" }, "With these, ", el("code", {}, "hearts verify"), " checks the deals, the play, and that history has not changed."),
      el("a", { class: "button", href: address(`/api/v1${here("/log")}`), download: `log-${view.id}.json` }, "Download the signed log"),
      receipt,
      receiptButton("broken"),
    ]),
    me && inPlay && soleCardOption(),
  ]);
}

export async function agreeToAbandon() {
  const sure = await ask("Abandon this game?", "It ends with no winner, as soon as every person has agreed.", "Abandon");
  return sure && change("PUT", "/abandon", { agrees: true });
}

/** @param {string} heading @param {import("../dom.js").Child[]} parts */
function section(heading, parts) {
  return el("details", {}, el("summary", {}, heading), el("div", { class: "stack tight" }, parts));
}

/** @param {boolean} inPlay */
function stepAway(inPlay) {
  const view = table.latest;
  const me = view.seats[view.seat ?? 0];
  const isAlone = view.seats.filter((sitter) => sitter.player).length === 1;
  /** @param {Parameters<typeof change>} request */
  const act = async (...request) => (await change(...request)) && closeSheets();
  // A pause shorter than a turn would be of little use.
  const usual = PAUSES.find((seconds) => seconds >= (view.turn_seconds ?? 86400));
  const lengths = PAUSES.map((value) => el("option", { value, selected: value === usual }, span(value)));
  const length = el("select", { class: "grow", "aria-label": "Length of the pause" }, lengths);
  const pause = () => act("PUT", "/pause", { seconds: Number(length.value) });
  const abandon = async () => (await agreeToAbandon()) && closeSheets();
  const leave = async () => {
    const sure = !inPlay || (await ask("Leave this game?", "A bot will take your seat for good.", "Leave"));
    if (sure && (await change("POST", "/leave"))) location.assign(address("/"));
  };
  return [
    inPlay && !view.paused_until && el("div", { class: "row" }, length, el("button", { onclick: pause }, "Pause the table")),
    inPlay && !me.bot && el("button", { onclick: () => act("PUT", "/stand-in", { bot: "medium" }) }, "Let a bot stand in for me"),
    inPlay && !me.would_abandon && el("button", { onclick: abandon }, isAlone ? "Abandon the game" : "Offer to abandon the game"),
    el("button", { class: "danger", onclick: leave }, "Leave the table"),
  ];
}
