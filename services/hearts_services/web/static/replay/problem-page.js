// A problem: one seat's view, up to one position.

import { api } from "../api.js";
import { el, fill } from "../dom.js";
import { drawHeading } from "./game.js";
import { questionOf } from "./picture.js";
import { about, start } from "./server.js";
import { problemForms } from "./sharing.js";
import { Viewer } from "./viewer.js";

start(async (page) => {
  /** @type {import("./picture.js").Posed} */
  const problem = await api("GET", `/problems/${about.id}`);
  const { frames } = problem;
  const plays = frames.flatMap((frame) => (frame.at === "play" && frame.trick?.cards.slice(-1)) || []);
  const played = { line: { plays, discard: [], moon: null }, kept: plays.length, frames, foul: null };
  const viewer = new Viewer({ ...problem, played, notes: [], analysis: null }, problem.seat);
  const forms = el("details", {}, el("summary", {}, "As text or an image"), el("div", { class: "stack tight" }, problemForms(problem)));
  viewer.hooks = { actions: () => [forms] };
  fill(page, drawHeading(questionOf(problem), problem.heading, 0, [], String, null), viewer.element);
  viewer.go(frames.length - 1);
});
