// Getting a seat. Our part in the shuffle is always made after the server's commitment was seen.

import { address, api, randomText, send } from "./api.js";

/** @param {{commitment: string}} seen */
export function nonceFor({ commitment }) {
  return { nonce: randomText(), commitment };
}

let signedUp = false;

/**
 * Becomes a player, if the form asked for a name.
 * @param {Record<string, string>} fields @param {{id: string, invite: string}} [offer]
 */
export async function signUp({ name }, offer) {
  if (name === undefined || signedUp) return;
  await send("POST", "/session", { name, table: offer?.id, invite: offer?.invite });
  signedUp = true;
}

/**
 * Makes a table, and goes to it.
 * @param {{rules: unknown, bots: string[], turn_seconds?: number | null, start: boolean}} table
 */
export async function makeTable(table) {
  const view = await api("POST", "/tables", table);
  await enter(await api("POST", `/tables/${view.id}/nonce`, nonceFor(view)));
}

/** Joins a table, and goes to it. @param {{id: string, invite: string, commitment: string, arbiter?: string | null}} offer */
export async function joinTable(offer) {
  await enter(await api("POST", `/tables/${offer.id}/join`, { invite: offer.invite, arbiter: offer.arbiter, ...nonceFor(offer) }));
}

/** Someone alone with bots has nobody to wait for. @param {import("./table/shapes.js").View} view */
async function enter(view) {
  const alone = view.seats.every((sitter, seat) => seat === view.seat || (sitter.bot && !sitter.player));
  if (alone && view.status === "waiting") await api("POST", `/tables/${view.id}/start`, {});
  location.assign(address(`/tables/${view.id}`));
  // The form stays busy until the page has gone, so that a second tap makes no second table.
  await new Promise((resolve) => addEventListener("pageshow", resolve, { once: true }));
}
