// The form that makes a table. The server says what its choices come to, or why they cannot be played.

import { send } from "./api.js";
import { byId, el, fill, messageOf, onSubmit } from "./dom.js";
import { makeTable, signUp } from "./seating.js";
import { plural, span } from "./time.js";

const HOUR = 3600;
const DAY = 24 * HOUR;
const CLOCKS = { live: [15, 30, 60, 120, 300], byTurn: [HOUR, 8 * HOUR, DAY, 2 * DAY, 3 * DAY, 7 * DAY, 14 * DAY] };

const form = /** @type {HTMLFormElement} */ (byId("table"));
const field = (/** @type {string} */ name) => /** @type {HTMLInputElement} */ (form.elements.namedItem(name));
const houseRules = /** @type {HTMLInputElement[]} */ ([...byId("house").querySelectorAll("[name]")]);
const people = () => Number(field("players").value) - Number(field("bots").value);
const isLive = () => field("pace").value === "live";
let asked = 0;

function chooseSize() {
  const size = field("players").value;
  for (const set of form.querySelectorAll("[data-size]")) set.toggleAttribute("hidden", set.getAttribute("data-size") !== size);
  /** @type {HTMLInputElement} */ (form.querySelector(`[data-size="${size}"] input`)).checked = true;
  const bots = Math.min(Number(field("bots").value), Number(size) - 1);
  const counts = Array.from({ length: Number(size) }, (_, count) => count);
  fill(field("bots"), counts.map((count) => el("option", { value: count, selected: count === bots }, count || "None")));
  choosePreset();
}

function choosePreset() {
  const usual = JSON.parse(form.querySelector("[name=preset]:checked")?.getAttribute("data-options") ?? "");
  for (const input of houseRules) {
    if (input.type === "checkbox") input.checked = usual[input.name] === "true";
    else input.value = usual[input.name];
  }
}

function choosePace() {
  const clocks = (isLive() ? CLOCKS.live : CLOCKS.byTurn).map((seconds) =>
    el("option", { value: seconds, selected: seconds === 2 * DAY }, span(seconds)),
  );
  fill(field("clock"), el("option", { value: "" }, "No clock"), clocks);
  field("hands").value = isLive() ? "none" : (form.dataset.byTurnHands ?? "");
}

function askServer() {
  const options = [...houseRules, field("hands")].map(
    (input) => `${input.name}=${input.type === "checkbox" ? input.checked : input.value}`,
  );
  return send("POST", "/tables/new", { preset: field("preset").value, options, people: people() });
}

/** The time that the game will take, and the same with its reasons. @param {Record<string, number>} estimate */
function howLong({ hands, live_minutes: minutes, fewest_days: fewest, most_days: most }) {
  const length = `${field("hands").value === "none" ? "About " : ""}${plural(hands, "hand")}`;
  if (isLive() || people() === 1) {
    const time = minutes < 90 ? plural(minutes > 20 ? 5 * Math.round(minutes / 5) : minutes, "minute") : `${Math.round(minutes / 30) / 2} hours`;
    return [`roughly ${time}`, `${length}: roughly ${time} of play.`];
  }
  const days = `${fewest} to ${most} days`;
  const looks = `each of the ${people()} people looks in ${form.dataset.looks} times a day`;
  return [days, `${length}: expect ${days}, if ${looks}. The lower figure is with premoves: choosing your next card before your turn.`];
}

async function preview() {
  const mine = ++asked;
  const verdict = byId("verdict");
  byId("auto-start").hidden = people() === 1;
  field("level").disabled = field("bots").value === "0";
  try {
    const { explanation, summary, estimate } = await askServer();
    if (mine !== asked) return;
    const [time, reasons] = howLong(estimate);
    verdict.className = "small";
    fill(verdict, el("strong", {}, explanation.title), `: ${summary} It takes ${time}. `, explanation.warnings.join(" "));
    byId("estimate").textContent = reasons;
    byId("full-game").textContent = `To ${explanation.rules.target} points`;
    fill(byId("sentences"), explanation.sections.map(section));
  } catch (error) {
    if (mine !== asked) return;
    verdict.className = "note error";
    verdict.textContent = messageOf(error);
  }
}

/** @param {{heading: string, sentences: string[]}} part */
function section({ heading, sentences }) {
  const items = sentences.map((sentence) => el("li", {}, sentence));
  return items.length > 0 && el("div", {}, el("h3", {}, heading), el("ul", {}, items));
}

form.addEventListener("change", ({ target }) => {
  const { name, checked } = /** @type {HTMLInputElement} */ (target);
  if (name === "players") chooseSize();
  if (name === "preset") choosePreset();
  if (name === "pace") choosePace();
  // Partners will want to choose who sits opposite whom.
  if (name === "partners") field("start").checked = !checked;
  if (name !== "name") preview();
});

// The browser cannot point at a faulty field that is folded away.
form.addEventListener("invalid", ({ target }) => {
  for (const fold of form.querySelectorAll("details")) fold.open ||= fold.contains(/** @type {Node} */ (target));
}, true);

onSubmit(form, async (fields) => {
  const { explanation } = await askServer();
  await signUp(fields);
  await makeTable({
    rules: explanation.rules,
    bots: Array(Number(fields.bots)).fill(fields.level),
    turn_seconds: Number(fields.clock) || null,
    start: people() > 1 && field("start").checked,
  });
});

chooseSize();
choosePace();
preview();
