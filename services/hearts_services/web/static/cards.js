// Draws cards. It imports nothing and needs no font, so a page can hold it whole, with cards.css.

/** @type {Record<string, string>} */
export const SUIT_NAMES = { C: "clubs", D: "diamonds", H: "hearts", S: "spades" };
/** @type {Record<string, string>} */
const RANK_NAMES = { T: "10", J: "jack", Q: "queen", K: "king", A: "ace" };
/** @type {Record<string, string>} */
const JOKER_NAMES = { JK: "joker", LJ: "little joker", BJ: "big joker" };

/** Filled, 100 by 100. @type {Record<string, string>} */
const PIPS = {
  C: "M50 2a22 22 0 0 1 17 36 22 22 0 1 1-13 33c1 12 5 20 13 27H33c8-7 12-15 13-27a22 22 0 1 1-13-33A22 22 0 0 1 50 2z",
  D: "M50 0q17 28 40 50-23 22-40 50Q33 72 10 50 33 28 50 0z",
  H: "M50 96C36 76 3 58 3 31 3 15 14 5 27 5c11 0 19 7 23 17C54 12 62 5 73 5c13 0 24 10 24 26 0 27-33 45-47 65z",
  S: "M50 1c14 21 45 36 45 59 0 13-9 21-20 21-9 0-17-4-21-12 1 13 5 22 13 29H33c8-7 12-16 13-29-4 8-12 12-21 12C14 81 5 73 5 60 5 37 36 22 50 1z",
  star: "M50 2l13 33 36 2-28 23 9 35-30-19-30 19 9-35L1 37l36-2z",
};

/** Stroked, 20 by 28. @type {Record<string, string>} */
const LETTERS = {
  0: "M2 9a8 9 0 0 1 16 0v10a8 9 0 0 1-16 0z",
  1: "M5 5l6-5v28",
  2: "M2 7.5a8 7.5 0 0 1 16 0C18 15 5 19 2 28h17",
  3: "M3 0h14L8 11c7-1 11 3 11 8.5S15 28 10 28c-4 0-7-2-8.5-5",
  4: "M14 28V0L0 20h20",
  5: "M17 0H5L3 13c6-5 15.5-2 15.5 6.5S7 31 2 24",
  6: "M13 0C7 4 1.5 11 1.5 19.5a8.5 8.5 0 0 0 17 0 8.5 8.5 0 0 0-17 0",
  7: "M1 0h18L7 28",
  8: "M10 12.5a6.8 6.25 0 0 1 0-12.5 6.8 6.25 0 0 1 0 12.5 8.3 7.75 0 0 0 0 15.5 8.3 7.75 0 0 0 0-15.5",
  9: "M7 28c6-4 11.5-11 11.5-19.5a8.5 8.5 0 0 0-17 0 8.5 8.5 0 0 0 17 0",
  T: "M-3 3l3-3v28M9 8a7 8 0 0 1 14 0v12a7 8 0 0 1-14 0z",
  J: "M9 0h7v20a7 8 0 0 1-14 0",
  Q: "M0 10a9.5 10 0 0 1 19 0v8a9.5 10 0 0 1-19 0zM12 20l9 10",
  K: "M2 0v28M18 0L2 17M8 11l11 17",
  A: "M0 28L10 0l10 28M3.5 19h13",
};

/** Each court card's emblem, 60 by 44. @type {Record<string, string>} */
const HATS = {
  J: "M11 4q11 1 17-4v44Q11 36 11 19zM49 4Q38 5 32 0v44q17-8 17-25z",
  Q: "M9 44L0 16q13 12 19 7 7-5 11-19 4 14 11 19 6 5 19-7l-9 28zM30 0a4 4 0 1 0 .1 0z",
  K: "M5 44L1 10l15 14 11-11V9h-4V4h4V0h6v4h4v5h-4v4l11 11 15-14-4 34z",
  joker: "M9 44Q12 22 0 24q8-14 22 3Q22 8 30 0q8 8 8 27 14-17 22-3-12-2-9 20z",
};

/** "queen of spades". @param {string} card */
export function cardName(card) {
  return JOKER_NAMES[card] ?? `${RANK_NAMES[card[0]] ?? card[0]} of ${SUIT_NAMES[card[1]]}`;
}

/**
 * A card, as an image that is named for screen readers.
 * @param {string | null} card such as "QS"; null for its back
 * @param {Record<string, string>} [standsFor] the rules' `stands_for`: what each joker plays as
 */
export function drawCard(card, standsFor = {}) {
  const svg = shape("svg", { viewBox: "0 0 100 140", role: "img", fill: "currentColor" });
  svg.append(shape("rect", { x: 0.5, y: 0.5, width: 99, height: 139, rx: 9, fill: "#fffdf8", stroke: "#b9b2a2" }));
  if (card === null) {
    svg.setAttribute("class", "card back");
    svg.setAttribute("aria-label", "face-down card");
    svg.append(
      shape("rect", { x: 6, y: 6, width: 88, height: 128, rx: 5, fill: "#9c2631" }),
      shape("rect", { x: 13, y: 13, width: 74, height: 114, rx: 3, fill: "none", stroke: "#e9c46a", "stroke-width": 1.5 }),
      placed(PIPS.H, 33, 54, 0.34, { fill: "#e9c46a" }),
    );
    return svg;
  }
  const isJoker = card in JOKER_NAMES;
  const face = isJoker ? standsFor[card] : card;
  const pip = PIPS[face ? face[1] : "star"];
  const hat = HATS[isJoker ? "joker" : card[0]];
  svg.dataset.card = card;
  svg.setAttribute("class", `card ${face ? `suit-${face[1]}` : "joker"}`);
  svg.setAttribute("aria-label", cardName(card) + (isJoker && face ? ` as ${cardName(face)}` : ""));
  svg.append(
    placed(LETTERS[face ? face[0] : "J"], 11, 11, 1.05, {
      fill: "none",
      stroke: "currentColor",
      "stroke-width": 5,
      "stroke-linecap": "round",
      "stroke-linejoin": "round",
    }),
    placed(pip, 7.5, 49, 0.28),
    hat ? placed(pip, 44, 86, 0.46) : placed(pip, 39, 77, 0.54),
  );
  if (hat) svg.append(placed(hat, 44, 48, 0.77, { fill: isJoker ? "#6a3d9a" : "#d9a425" }));
  return svg;
}

/** A suit's sign in the colour and size of the text around it. @param {string} suit */
export function drawSuit(suit) {
  const size = { width: "0.9em", height: "0.9em", viewBox: "0 0 100 100" };
  const svg = shape("svg", { ...size, class: "pip", role: "img", "aria-label": SUIT_NAMES[suit] });
  svg.append(shape("path", { d: PIPS[suit], fill: "currentColor" }));
  return svg;
}

/**
 * @param {string} d @param {number} x @param {number} y @param {number} scale
 * @param {Record<string, string | number>} [more]
 */
function placed(d, x, y, scale, more) {
  return shape("path", { d, transform: `translate(${x} ${y}) scale(${scale})`, ...more });
}

/** @param {string} tag @param {Record<string, string | number>} attributes */
function shape(tag, attributes) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  return element;
}
