// What every page does: the player's display options, the count of turns, and the service worker.

import { address } from "./api.js";
import { keep, recall } from "./kept.js";
import { watchTurns } from "./turns.js";

for (const option of ["large-cards", "four-colours"]) {
  document.documentElement.toggleAttribute(`data-${option}`, Boolean(recall(option)));
}

for (const box of document.querySelectorAll("input[data-option]")) {
  if (!(box instanceof HTMLInputElement)) continue;
  const option = box.dataset.option ?? "";
  box.checked = Boolean(recall(option));
  box.addEventListener("change", () => {
    keep(option, box.checked);
    document.documentElement.toggleAttribute(`data-${option}`, box.checked);
  });
}

watchTurns();

// Browsers offer one only over HTTPS or on this machine.
navigator.serviceWorker?.register(address("/worker.js")).catch(() => {});
