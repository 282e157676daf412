// Seats and events in words, for the line under the table, the story and screen readers.

import { cardName, SUIT_NAMES } from "../cards.js";
import { plural, when } from "../time.js";
import { opening, table } from "./state.js";

/** @import { Happening, View } from "./shapes.js" */

const LIST = new Intl.ListFormat("en-GB");

/** @param {string[]} items */
export const listed = (items) => LIST.format(items);
/** @param {string[]} cards */
export const cardsInWords = (cards) => listed(cards.map((card) => `the ${cardName(card)}`));
/** @param {number} points */
export const figure = (points) => String(points).replace("-", "−");
/** @param {number} points */
export const signed = (points) => (points > 0 ? `+${points}` : figure(points));

/** As the start of a sentence. @param {number} seat */
export function nameOf(seat) {
  const { name, player } = table.latest.seats[seat];
  if (seat === table.latest.seat) return "You";
  return player ? (name ?? "") : (name ?? "Someone").replace(/ \(.*/, "");
}

/** @param {number[]} seats */
export function namesOf(seats) {
  return seats.length > 3 ? plural(seats.length, "player") : listed(seats.map(nameOf));
}

/** @param {View} view @param {number | null} seat */
export function partnerOf(view, seat) {
  return view.rules.partners && seat !== null ? (seat + view.rules.players / 2) % view.rules.players : null;
}

/** What a joker does here; nothing for any other card. @param {string} card @param {View} view */
export function jokerInWords(card, { rules }) {
  if (card[1] in SUIT_NAMES) return "";
  const face = rules.stands_for[card];
  if (face) return `The ${cardName(card)} plays as the ${cardName(face)}.`;
  const leading = rules.blank_jokers === "lead" ? "If it is led, the next card sets the suit." : "It is only for throwing away.";
  return `A joker has no suit and never wins. ${leading}`;
}

/** Why some cards of the trick are struck out. @param {View} scene */
export function twinsInWords({ trick }) {
  return trick?.cancelled.length ? "Twin cards cancel: neither can win, but they still score." : "";
}

/** @param {View} scene */
export function kittyInWords({ kitty, kitty_size: size, kitty_taker: taker }) {
  const fate = taker === null ? `It goes to ${opening.kitty_goes_to}` : `${nameOf(taker)} took it`;
  const held = kitty.length ? ` It held ${cardsInWords(kitty)}.` : "";
  return `The kitty is the ${plural(size, "card")} left over from the deal. ${fate}. Any points in it count as usual.${held}`;
}

/**
 * An event as a sentence. A `quiet` one is plain to see, so it is only spoken and kept in the story.
 * @param {Happening} event @param {View} scene as the event left it
 * @returns {{text: string, quiet?: boolean, explains?: boolean} | null}
 */
export function tell(event, scene) {
  const who = event.seat === undefined ? "" : nameOf(event.seat);
  const whom = who === "You" && event.seat === scene.seat ? "you" : who;
  const late = event.origin === "timeout" ? `Time ran out for ${whom}, so a bot moved. ` : "";
  switch (event.type) {
    case "HandDealt":
      return { text: `Hand ${event.hand} is dealt.${event.trump ? ` Trumps are ${SUIT_NAMES[event.trump]}.` : ""}` };
    case "CardsPassed":
      return { text: `${late}${who} passed${event.cards ? ` ${cardsInWords(event.cards)}` : ""}.`, quiet: !late };
    case "PassesExchanged":
      return { text: event.received ? `You received ${cardsInWords(event.received)}.` : "The passes were exchanged." };
    case "LeadGiven": {
      const wasSkipped = scene.seat !== null && !scene.received.length && !scene.tricks.length && scene.rules.pass_cycle.some(Boolean);
      return wasSkipped ? { text: "There is no pass in this hand.", explains: true } : null;
    }
    case "CardPlayed": {
      const how = { premove: ", your premove", forced: ", your sole legal card" }[String(event.why)] ?? "";
      const joker = jokerInWords(event.card, scene);
      const text = `${late}${who} played the ${cardName(event.card)}${how}. ${joker}`.trim();
      return { text, quiet: !(late || how || joker), explains: Boolean(joker) };
    }
    case "TrickWon": {
      const points = event.points ? `, with ${plural(event.points, "point")}` : "";
      return { text: `${who} took the trick${points}. ${twinsInWords(scene)}`.trim() };
    }
    case "TrickHeld":
      return { text: "No card could win, as twins cancel. The trick is held: the next winner takes it too.", explains: true };
    case "KittyTaken": {
      const cards = scene.kitty.length ? cardsInWords(scene.kitty) : "the cards left over from the deal";
      return { text: `${who} ${event.exchange ? "picked up" : "took"} the kitty: ${cards}.`, explains: true };
    }
    case "CardsDiscarded":
      return { text: `${late}${who} discarded ${event.cards ? cardsInWords(event.cards) : "as many, face down"}.` };
    case "RestTaken": {
      const why = event.reason === "jokers" ? "With only jokers to lead" : "As nobody won the last trick";
      return { text: `${why}, ${whom} took all that was left.`, explains: true };
    }
    case "MoonShot":
      return { text: `${who} took every penalty card, and shot the moon!`, explains: true };
    case "MoonChosen":
      return { text: `${late}${who} chose to ${event.choice === "add" ? "give the points to everyone else" : "subtract the points"}.` };
    case "Winked":
      if (event.seat === scene.seat) return { text: "You winked at your partner." };
      // The others must spot it for themselves.
      if (event.seat !== partnerOf(scene, scene.seat)) return null;
      return { text: `Your partner ${who} winked: “Let’s shoot the moon.”`, explains: true };
    case "HandScored": {
      const scores = event.score.map((/** @type {number} */ points, /** @type {number} */ seat) => `${nameOf(seat)} ${points}`);
      return { text: `Hand ${event.hand} scored: ${scores.join(", ")}.`, quiet: true };
    }
    case "GameEnded":
    case "WinnersChanged":
      return { text: `${listed(event.winners.map(nameOf))} won the game.`, quiet: true };
    default: {
      const text = aboutTheTable(event, who, whom);
      return text ? { text } : null;
    }
  }
}

/** @param {Happening} event @param {string} who @param {string} whom */
function aboutTheTable(event, who, whom) {
  const until = event.until ? when(new Date(event.until * 1000).toISOString()) : "";
  return {
    BotSeated: table.scene.hand ? "A player left, and a bot has the seat." : "",
    BotStoodIn: `A bot now stands in for ${whom}${event.reason === "missed" ? ", after several missed turns" : ""}.`,
    SeatReclaimed: `${who} came back.`,
    Paused: `${who} paused the clock until ${until}.`,
    Resumed: `${who} ended the pause.`,
    ClockExtended: `The clock was extended until ${until}.`,
    AbandonVoted: `${who} ${event.agrees ? "offered" : "took back the offer"} to abandon the game.`,
    GameAbandoned: "The game was abandoned.",
    Restored: "The server was restored from a backup. Any later moves were lost.",
    DisputeOpened: `Trick ${event.trick} of hand ${event.hand} is disputed. See Disputes in the menu.`,
    RemedyProposed: "A remedy was proposed. See Disputes in the menu.",
    DisputeWithdrawn: "A dispute was withdrawn.",
    DisputeDismissed: "A dispute ended, and the result stands.",
    ScoreAdjusted: "The score was adjusted, to settle a dispute.",
    HandVoided: `Hand ${event.hand} was voided, to settle a dispute.`,
  }[event.type];
}
