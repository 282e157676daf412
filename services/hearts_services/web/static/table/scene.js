// The table between two views, while events are played through. It only moves cards as the events
// say: who won, what scored and what is legal all come from the server.

/** @import { Happening, Trick, View } from "./shapes.js" */

/** Any other event, such as a wink or a pause, leaves a player free to go on choosing. @param {Happening} event */
export function movesPlayOn({ type }) {
  return /^(Hand|Card|Trick|Kitty|Moon|Game|Passes|Lead|Rest[A-Z])/.test(type);
}

/** @param {View} before @param {Happening} event @returns {View} */
export function after(before, event) {
  const { seat } = event;
  const isMine = seat === before.seat;
  const answered = movesPlayOn(event) && (isMine || event.type !== "CardsPassed");
  const scene = { ...before, version: event.seq, ...(answered && { legal: [], barred: {}, choose: 0, prompt: null }) };
  switch (event.type) {
    case "HandDealt":
      return { ...scene, ...cleared(scene), hand: event.hand, cards: event.cards ?? [], trump: event.trump ?? null };
    case "CardsPassed":
      return isMine ? { ...scene, cards: without(scene.cards, event.cards), passed: event.cards } : scene;
    case "PassesExchanged":
      return { ...scene, received: event.received ?? [], cards: [...scene.cards, ...(event.received ?? [])] };
    case "LeadGiven":
      return { ...scene, phase: "playing" };
    case "CardPlayed": {
      const trick = scene.trick?.cards.length ? scene.trick : { leader: seat, cards: [], winner: null, cancelled: [] };
      return {
        ...scene,
        cards: isMine ? without(scene.cards, [event.card]) : scene.cards,
        trick: { ...trick, cards: [...trick.cards, event.card] },
        hearts_broken: scene.hearts_broken || event.card[1] === "H",
      };
    }
    case "TrickWon":
      return { ...closed(scene, event), held: [], points: scene.points.map((had, at) => had + (at === seat ? event.points : 0)) };
    case "TrickHeld":
      return { ...closed(scene, event), held: [...scene.held, ...(scene.trick?.cards ?? [])] };
    case "KittyTaken": {
      const cards = event.exchange && isMine ? [...scene.cards, ...event.cards] : scene.cards;
      return { ...scene, cards, kitty: event.cards ?? event.shown ?? [], kitty_taker: seat };
    }
    case "CardsDiscarded":
      return { ...scene, phase: "playing", cards: without(scene.cards, event.cards ?? []) };
    case "RestTaken":
      return { ...scene, cards: [], held: [] };
    case "MoonShot":
      return { ...scene, shooter: seat };
    case "Winked":
      return { ...scene, winks: [...scene.winks, seat] };
    case "HandScored":
      return { ...scene, points: scene.points.map(() => 0), scores: scene.scores.map((had, at) => had + event.score[at]) };
    default:
      return scene;
  }
}

/** What a new deal sweeps away. @param {View} scene @returns {Partial<View>} */
function cleared(scene) {
  return {
    status: "playing",
    phase: "passing",
    points: scene.seats.map(() => 0),
    trick: null,
    tricks: [],
    held: [],
    passed: [],
    received: [],
    discard: [],
    kitty: [],
    kitty_taker: null,
    winks: [],
    shooter: null,
    hearts_broken: false,
  };
}

/** @param {View} scene @param {Happening} event */
function closed(scene, event) {
  /** @type {Trick} */
  const trick = { leader: 0, cards: [], ...scene.trick, winner: event.seat ?? null, cancelled: event.cancelled ?? [] };
  return { ...scene, trick, tricks: [...scene.tricks, trick] };
}

/** One copy fewer of each, since two decks hold twins. @param {string[]} cards @param {string[]} gone */
export function without(cards, gone) {
  const left = [...cards];
  for (const card of gone) if (left.includes(card)) left.splice(left.indexOf(card), 1);
  return left;
}

/** @param {Trick | null} trick @param {number} seat @param {number} players @returns {string | undefined} */
export function cardOf(trick, seat, players) {
  return trick?.cards[(seat - trick.leader + players) % players];
}

/** The suit that a card plays as. A blank joker has none. @param {string} card @param {View} view */
export function suitOf(card, view) {
  return "CDHS".includes(card[1]) ? card[1] : view.rules.stands_for[card]?.[1];
}

/** That of the first card on the table that has one. @param {View} view */
export function suitLed(view) {
  return view.trick?.cards.map((card) => suitOf(card, view)).find(Boolean);
}

/** Black and red in turn, each from low to high; then blank jokers. @param {string[]} cards @param {View} view */
export function sorted(cards, view) {
  const place = (/** @type {string} */ card) =>
    20 * "CDSH*".indexOf(suitOf(card, view) ?? "*") + "0123456789TJQKA".indexOf((view.rules.stands_for[card] ?? card)[0]);
  return [...cards].sort((one, other) => place(one) - place(other));
}
