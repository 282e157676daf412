// What holds for the whole table just now, each with what can be done about it.

import { address } from "../api.js";
import { byId, el } from "../dom.js";
import { keep, recall } from "../kept.js";
import { when } from "../time.js";
import { change } from "./connection.js";
import { agreeToAbandon } from "./menu.js";
import { dismissWarning, receiptButton } from "./receipts.js";
import { drawIfChanged, now, opening, redraw, table } from "./state.js";
import { listed, nameOf } from "./words.js";

/** @import { Child } from "../dom.js" */

const DECLINED = "no-notices";

/** @param {string} text @param {...Child} controls */
const banner = (text, ...controls) => el("div", { class: "banner" }, el("p", {}, text), controls);
/** @param {string} label @param {() => unknown} onclick */
const button = (label, onclick) => el("button", { onclick }, label);
/** @param {string} label */
const toDisputes = (label) => el("a", { class: "button", href: address(`/tables/${table.latest.id}/disputes`) }, label);

export function drawBanners() {
  const { latest, connected, shutOut, contradiction } = table;
  const me = latest.seat === null ? null : latest.seats[latest.seat];
  const inPlay = latest.status === "playing";
  const paused = inPlay && latest.paused_until && Date.parse(latest.paused_until) > now() ? latest.paused_until : null;
  const quitters = inPlay ? latest.seats.flatMap((sitter, seat) => (sitter.would_abandon ? [nameOf(seat)] : [])) : [];
  const away = inPlay && Boolean(me?.bot);
  const disputes = latest.open_disputes;
  const arbiter = latest.status === "waiting" && latest.arbiter;
  const pauser = latest.paused_by;
  const mayResume = me !== null && (pauser === null || pauser === latest.seat || !latest.seats[pauser].player);
  // Asked once the player has moved, and has a wait ahead of them.
  const offer = opening.offer_notices && !recall(DECLINED) && inPlay && !latest.prompt;

  drawIfChanged(byId("banners"), [connected, shutOut, contradiction, paused, mayResume, quitters, away, latest.stopped, disputes, arbiter, offer], () => [
    shutOut && banner(shutOut, el("a", { class: "button", href: address("/") }, "My games")),
    !connected && !shutOut && banner("No connection. Trying again…"),
    contradiction && banner(contradiction, receiptButton("broken"), button("Dismiss", dismissWarning)),
    me && arbiter && banner(`${arbiter} is named as arbiter, if everyone agrees.`, toDisputes("See who has")),
    me && disputes.length > 0 && banner(disputes.length > 1 ? "Disputes are open." : "A dispute is open.", toDisputes("See it")),
    latest.stopped && banner("Everyone is away, so the game waits for someone to return."),
    away && banner("A bot is standing in for you.", button("I’m back", () => change("DELETE", "/stand-in"))),
    paused &&
      banner(
        `${pauser === null ? "Someone" : nameOf(pauser)} paused the clock until ${when(paused)}.`,
        mayResume && button("Resume", () => change("DELETE", "/pause")),
      ),
    quitters.length > 0 &&
      banner(
        `${listed(quitters)} would abandon this game.`,
        me && (me.would_abandon ? button("Play on", () => change("PUT", "/abandon", { agrees: false })) : button("Agree", agreeToAbandon)),
      ),
    offer && banner("Be told when it is your turn?", el("a", { class: "button", href: address("/notices") }, "Set up notices"), button("No", declineNotices)),
  ]);
}

function declineNotices() {
  keep(DECLINED, true);
  redraw();
}
