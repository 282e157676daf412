// Table talk, and the offer of a rematch, which comes by the same signal.

import { api } from "../api.js";
import { byId, el, messageOf, onSubmit, toast } from "../dom.js";
import { keep, recall } from "../kept.js";
import { when } from "../time.js";
import { drawIfChanged, here, redraw, table } from "./state.js";

/** @typedef {{id: string, player: string, at: string, text: string, from_server: boolean}} Message */

const READ = `read:${table.latest.id}`;
/** @type {{messages: Message[], names: Record<string, string>} | null} */
let talk = null;
let asked = 0;

const isMine = (/** @type {Message} */ said) => !said.from_server && said.player === table.latest.seats[table.latest.seat ?? 0].player;

export async function hearTalk() {
  const mine = ++asked;
  try {
    const heard = await api("GET", here("/talk"));
    if (table.latest.phase === "finished") table.rematch = (await api("GET", here("/rematch"))).offer;
    if (mine !== asked) return;
    const last = heard.messages.at(-1);
    const isNew = last && !isMine(last) && last.id !== recall(READ)?.id && !talk?.messages.some(({ id }) => id === last.id);
    if (isNew && !byId("talk").hasAttribute("open")) toast(`${heard.names[last.player]}: ${last.text.slice(0, 140)}`);
    talk = heard;
  } catch {
    // The stream gives the signal again when it reconnects.
    return;
  }
  drawUnread();
  redraw();
}

function drawUnread() {
  const [messages, read] = [talk?.messages ?? [], recall(READ)];
  const since = messages.slice(messages.findIndex(({ id }) => id === read?.id) + 1);
  const count = since.filter((said) => !isMine(said) && said.at >= (read?.at ?? "")).length;
  byId("unread").hidden = !count;
  byId("unread").textContent = count ? String(count) : "";
}

/** @param {boolean} opening */
export function drawTalk(opening) {
  const { messages = [], names = {} } = talk ?? {};
  const last = messages.at(-1);
  const takeBack = (/** @type {Message} */ said) => api("DELETE", here(`/talk/${said.id}`)).catch((error) => toast(messageOf(error)));
  const item = (/** @type {Message} */ said) =>
    el(
      "li",
      { class: isMine(said) && "mine" },
      el("p", { dir: "auto" }, said.text),
      el(
        "span",
        { class: "muted small" },
        el("bdi", {}, names[said.player]),
        ` · ${when(said.at)}`,
        isMine(said) && el("button", { class: "quiet", "data-key": said.id, onclick: () => takeBack(said) }, "Erase"),
      ),
    );
  const changed = drawIfChanged(byId("messages"), [messages, names], () =>
    messages.length ? messages.map(item) : el("li", { class: "muted" }, "Nobody has spoken yet. Spectators cannot read this."),
  );
  if (changed || opening) byId("say").scrollIntoView({ block: "end" });
  if (last) keep(READ, { id: last.id, at: last.at });
  drawUnread();
}

onSubmit(byId("say"), async (fields) => {
  await api("POST", here("/talk"), fields);
  /** @type {HTMLFormElement} */ (byId("say")).reset();
});
