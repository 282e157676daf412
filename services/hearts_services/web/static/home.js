import { address } from "./api.js";
import { drawCard } from "./cards.js";
import { onSubmit } from "./dom.js";
import { makeTable, signUp } from "./seating.js";
import { onTurns } from "./turns.js";

function spreadFan() {
  const cards = ["2C", "JD", "QS", "KH", "AH"].map((card) => drawCard(card));
  cards.forEach((card, place) => card.style.setProperty("--place", String(place - 2)));
  document.getElementById("fan")?.replaceChildren(...cards);
}

async function refreshGames() {
  const games = document.getElementById("games");
  if (!games || document.hidden) return;
  const answer = await fetch(address("/"));
  const fresh = new DOMParser().parseFromString(await answer.text(), "text/html").getElementById("games");
  if (!fresh || fresh.textContent === games.textContent) return;
  const focused = games.contains(document.activeElement) && document.activeElement?.getAttribute("href");
  games.replaceWith(fresh);
  [...fresh.querySelectorAll("a")].find((link) => link.getAttribute("href") === focused)?.focus();
  spreadFan();
}

spreadFan();
onTurns(() => refreshGames().catch(() => {}));

// A server that is by invitation only shows strangers no form.
const begin = document.getElementById("begin");
if (begin) {
  onSubmit(begin, async (fields, button) => {
    await signUp(fields);
    if (button?.getAttribute("value") === "friends") location.assign(address("/tables/new"));
    else await makeTable({ rules: "standard", bots: ["medium", "medium", "medium"], start: false });
  });
}
