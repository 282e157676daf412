// The dialogs that share and export a hand or a game.

import { api } from "../api.js";
import { el, fill, messageOf, toast } from "../dom.js";
import { linkBox } from "../sharing.js";
import { lineTo } from "./model.js";
import { pictureOf } from "./picture.js";
import { rawApi } from "./raw.js";
import { about, gamePath, handLink, handPath, pause } from "./server.js";
import { action, copyable, openSheet, save } from "./sheet.js";

/**
 * @typedef {import("./viewer.js").Viewer} Viewer
 * @typedef {{token: string, url: string, hand: number | null, problem: {seat: number, at: string, play: number} | null}} Link
 */

const FORMATS = {
  html: ["Web page", "One file that replays offline, with its notes."],
  text: ["Text", "To read, or to paste in a post."],
  json: ["JSON", "For programs."],
  csv: ["CSV", "For a spreadsheet: a row a play."],
};

/** Of this page's hand, if it has one, or else of the game. */
export function openExports() {
  const pathOf = about.number ? handPath : gamePath;
  /** @param {string} format */
  async function download(format) {
    let answer;
    while ((answer = await rawApi(pathOf("/export", { format }))).status === 202) await pause();
    save(await answer.blob(), answer.headers.get("content-disposition")?.split('"')[1] ?? "hearts");
  }
  const rows = Object.entries(FORMATS).map(([format, [name, use]]) =>
    el("div", { class: "format" }, action(name, () => download(format)), el("span", { class: "small muted" }, use)),
  );
  const warning = about.canWrite && el("p", { class: "note warning" }, "A file holds every note that you can see, including your private ones.");
  openSheet(about.number ? "Export this hand" : "Export the game", el("div", { class: "stack" }, rows, warning));
}

/** @param {import("./picture.js").Posed} problem */
export function problemForms(problem) {
  return [copyable("Text diagram", problem.diagram), action("Save as an image", async () => save(await pictureOf(problem), "hearts-problem.png"))];
}

/** @param {Viewer} [viewer] on a hand's page */
export function openSharing(viewer) {
  const [made, posed, list] = [0, 1, 2].map(() => el("div", { class: "stack tight" }));
  const hand = viewer ? { hand: about.number, deal: about.deal } : {};
  const place = viewer ? `${viewer.place()}` : "";

  async function refresh() {
    /** @type {Link[]} */
    const links = (await api("GET", gamePath("/links"))).links;
    const rows = links.filter((link) => !viewer || link.hand === null || link.hand === about.number).map((link) => {
      const revoke = async () => {
        await api("DELETE", `/links/${link.token}`);
        for (const box of [made, posed]) if (box.dataset.token === link.token) fill(box);
        await refresh();
      };
      return el("div", { class: "row apart" }, el("a", { href: link.url }, linkName(link)), action("Revoke", revoke, "quiet danger"));
    });
    fill(list, rows.length > 0 && el("h3", {}, "Your links"), rows);
  }
  async function makeLink() {
    const { url, token } = await api("POST", gamePath("/links"), hand);
    made.dataset.token = token;
    fill(made, linkBox("Link for anyone", viewer ? `${url}/hands/${about.number}?${place}` : url, "A replay of Hearts:"));
    await refresh();
  }
  /** @param {Viewer} from @param {number} seat */
  async function pose(from, seat) {
    const { at, play } = from.frame;
    const problem = { seat, at, play, line: from.isAstray() ? lineTo(from.played, from.frame) : null };
    const { url, token } = await api("POST", gamePath("/links"), { ...hand, problem });
    posed.dataset.token = token;
    fill(posed, linkBox("Link to the problem", url, "What would you do here?"), problemForms(await api("GET", `/problems/${token}`)));
    await refresh();
  }

  const parts = [];
  if (viewer) {
    const here = handLink(about.number ?? 1);
    const who = !about.canWrite ? "" : about.isTable ? ", for this table" : ", for you alone";
    parts.push(el("h3", {}, `This position${who}`), linkBox("Link to this position", `${here}${here.includes("?") ? "&" : "?"}${place}`));
  }
  if (about.canWrite) {
    const what = viewer ? "this hand" : "every finished hand, now and later,";
    const inFile = about.isTable ? "" : " It also shows every note that was in the file.";
    parts.push(el("h3", {}, "For anyone"), hint(`Shows ${what} with all cards open, and the notes marked “Anyone with a link”.${inFile}`), action("Make a link", makeLink), made);
    refresh().catch((error) => toast(messageOf(error)));
  }
  if (viewer && about.canWrite) {
    const seat = el("select", { "aria-label": "Whose problem" }, viewer.study.names.map((name, at) => el("option", { value: at }, name)));
    seat.value = String(viewer.seat ?? viewer.frame.turn[0] ?? 0);
    parts.push(
      el("h3", {}, "As a problem"),
      hint("Shows one seat's view up to here: no other cards, no notes, and nothing that came later."),
      el("div", { class: "beside" }, seat, action("Make a problem", () => pose(viewer, Number(seat.value)))),
      posed,
    );
  }
  openSheet("Share", el("div", { class: "stack tight sharing" }, parts, list));
}

/** @param {string} text */
function hint(text) {
  return el("p", { class: "small muted" }, text);
}

/** @param {Link} link */
function linkName({ hand, problem }) {
  if (!problem) return hand === null ? "The whole game" : `Hand ${hand}`;
  return `Problem in hand ${hand}, ${problem.play ? `after play ${problem.play}` : "before play"}`;
}
