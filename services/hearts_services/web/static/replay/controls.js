// Moving through a hand: buttons, a slider, keys and swipes.

import { el } from "../dom.js";

/** @typedef {import("./viewer.js").Viewer} Viewer */

const SWIPE_PIXELS = 40;
const AUTOPLAY_MILLISECONDS = 900;
/** 24 by 24. @type {Record<string, string>} */
const ICONS = {
  Start: "M5 5h2.5v14H5zM19 5v14L9 12z",
  Back: "M14.5 4.5L7 12l7.5 7.5 2-2L11 12l5.5-5.5z",
  Forward: "M9.5 4.5L17 12l-7.5 7.5-2-2L13 12 7.5 6.5z",
  End: "M16.5 5H19v14h-2.5zM5 5v14l10-7z",
  "Play through": "M7 4v16l13-8z",
  Pause: "M6 5h4v14H6zM14 5h4v14h-4z",
};

/** The bar, and a function that brings it up to date. @param {Viewer} viewer @param {HTMLElement} board */
export function makeControls(viewer, board) {
  let timer = 0;
  const last = () => viewer.played.frames.length - 1;
  /** @param {boolean} on */
  function autoplay(on) {
    clearInterval(timer);
    if (on && viewer.index === last()) viewer.go(0);
    timer = on ? setInterval(() => (viewer.index < last() && bar.isConnected ? viewer.go(viewer.index + 1) : autoplay(false)), AUTOPLAY_MILLISECONDS) : 0;
    label(player, on ? "Pause" : "Play through");
  }
  /** @param {number} index */
  function go(index) {
    autoplay(false);
    viewer.go(index);
  }
  /** To the end of the next or the previous trick. @param {number} way */
  function byTrick(way) {
    const { frames } = viewer.played;
    const ends = frames.flatMap((frame, at) => (frames[at + 1]?.trick_number === frame.trick_number ? [] : [at]));
    go(way > 0 ? (ends.find((at) => at > viewer.index) ?? last()) : (ends.reverse().find((at) => at < viewer.index) ?? 0));
  }
  /** @type {Record<string, () => void>} */
  const keys = {
    Home: () => go(0),
    ArrowLeft: () => go(viewer.index - 1),
    ArrowRight: () => go(viewer.index + 1),
    End: () => go(last()),
    ArrowUp: () => byTrick(-1),
    ArrowDown: () => byTrick(1),
  };

  const slider = el("input", { type: "range", min: 0, "aria-label": "Position", oninput: () => go(slider.valueAsNumber) });
  const player = button("Play through", () => autoplay(!timer));
  const bar = el("div", { class: "replay-controls no-print" }, button("Start", keys.Home), button("Back", keys.ArrowLeft), slider, button("Forward", keys.ArrowRight), button("End", keys.End), player);

  /** @param {KeyboardEvent} event */
  function onKey(event) {
    const isTyping = event.target instanceof Element && event.target.closest("dialog, select, textarea, input:not([type=range])");
    if (!bar.isConnected) document.removeEventListener("keydown", onKey);
    else if (keys[event.key] && !isTyping && !(event.altKey || event.ctrlKey || event.metaKey || event.shiftKey)) {
      event.preventDefault();
      keys[event.key]();
    }
  }
  document.addEventListener("keydown", onKey);

  let start = { clientX: 0, clientY: 0 };
  board.addEventListener("pointerdown", (event) => (start = event));
  board.addEventListener("pointerup", (event) => {
    const [across, down] = [event.clientX - start.clientX, event.clientY - start.clientY];
    if (Math.abs(across) > Math.max(SWIPE_PIXELS, Math.abs(down))) go(viewer.index - Math.sign(across));
  });

  function update() {
    slider.max = String(last());
    slider.value = String(viewer.index);
    slider.setAttribute("aria-valuetext", viewer.frame.says);
  }
  return { bar, update };
}

/** @param {string} name @param {() => void} onclick */
function button(name, onclick) {
  return label(el("button", { class: "quiet", onclick }), name);
}

/** @param {HTMLElement} target @param {string} name */
function label(target, name) {
  const [svg, path] = ["svg", "path"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  svg.setAttribute("viewBox", "0 0 24 24");
  path.setAttribute("d", ICONS[name]);
  svg.append(path);
  target.replaceChildren(svg);
  target.setAttribute("aria-label", name);
  target.title = name;
  return target;
}
