// The server signs for each move. This browser keeps the latest receipt, and holds the server to it.

import { api } from "../api.js";
import { el } from "../dom.js";
import { keep, recall } from "../kept.js";
import { here, now, redraw, table } from "./state.js";

/** @import { Happening, Receipt } from "./shapes.js" */
/** @typedef {{receipt: Receipt, at: number}} Kept */

const LATEST = `receipt:${table.latest.id}`;
// A contradicted receipt is evidence, so no later one replaces it.
const BROKEN = `broken-receipt:${table.latest.id}`;

/** A move can land before a new connection is checked, so the receipt before it is checked too. @type {Kept | null} */
let previous = null;

/** @param {Receipt} receipt */
export function keepReceipt(receipt) {
  previous = recall(LATEST);
  keep(LATEST, { receipt, at: now() });
}

/** @param {Happening} event */
export function checkEvent(event) {
  const kept = recall(LATEST);
  if (kept?.receipt.seq === event.seq && kept.receipt.head !== event.hash) checkReceipts().catch(() => {});
}

export async function checkReceipts() {
  for (const kept of [previous, recall(LATEST)]) {
    if (!kept || (await isBorneOut(kept.receipt))) continue;
    const declared = await wasRestoredSince(kept);
    const earlier = recall(BROKEN);
    if (!earlier || earlier.declared) keep(BROKEN, { receipt: kept.receipt, declared, seen: false });
    if (recall(LATEST)?.receipt.head === kept.receipt.head) keep(LATEST, null);
  }
  previous = null;
  warn();
}

/** @param {Receipt} receipt */
async function isBorneOut({ seq, head }) {
  const { events } = await api("GET", here("/events", { after: seq - 1, limit: 1 }));
  return events[0]?.hash === head;
}

/** A restore from before the receipt was given is no excuse. @param {Kept} kept */
async function wasRestoredSince({ receipt, at }) {
  for (let after = 0; after < receipt.seq; ) {
    const { events, more } = /** @type {{events: Happening[], more: boolean}} */ (await api("GET", here("/events", { after })));
    const restores = events.filter(({ type, seq }) => type === "Restored" && seq <= receipt.seq);
    if (restores.some((event) => Date.parse(event.at) > at - 2000)) return true;
    after = more ? after + events.length : Infinity;
  }
  return false;
}

function warn() {
  const broken = recall(BROKEN);
  const why = broken?.declared
    ? "The server says that it was restored from a backup. A move for which you hold a receipt was lost."
    : "This table’s history has changed: it contradicts a receipt that the server signed for you.";
  table.contradiction = broken && !broken.seen ? why : "";
  redraw();
}

export function dismissWarning() {
  keep(BROKEN, { ...recall(BROKEN), seen: true });
  warn();
}

/** A control that saves the receipt as a file for `hearts verify`, if there is one. @param {"latest" | "broken"} which */
export function receiptButton(which) {
  const receipt = recall(which === "latest" ? LATEST : BROKEN)?.receipt;
  const save = () => {
    const href = URL.createObjectURL(new Blob([JSON.stringify(receipt)], { type: "application/json" }));
    el("a", { href, download: `receipt-${receipt.table}-${receipt.seq}.json` }).click();
  };
  return receipt && el("button", { onclick: save }, which === "latest" ? "Download my receipt" : "Download the contradicted receipt");
}
