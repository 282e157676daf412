// A game's replay page.

import { address, api } from "../api.js";
import { el, fill } from "../dom.js";
import { drawGame } from "./game.js";
import { about, gamePath, handLink, start, withQuery } from "./server.js";
import { openExports, openSharing } from "./sharing.js";
import { action } from "./sheet.js";

start(async (page) => {
  const game = await api("GET", gamePath());
  const buttons = el(
    "div",
    { class: "row no-print" },
    about.canWrite && action("Share", () => openSharing()),
    game.hands.length > 0 && action("Export", openExports),
    about.isTable && el("a", { class: "button quiet", href: address(withQuery(`/tables/${about.id}`)) }, "Back to the table"),
  );
  fill(page, el("h1", {}, game.title), buttons, drawGame(game, handLink));
});
