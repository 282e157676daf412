// The replay viewer, for the pages and for the offline file. It shows frames, and judges nothing.

import { el, fill, messageOf, toast } from "../dom.js";
import { decisionsAt, drawAnalysis, drawDecision } from "./analysis.js";
import { drawBoard } from "./board.js";
import { makeControls } from "./controls.js";
import { continues, keyLine, lineKey, lineTo } from "./model.js";
import { drawMoves } from "./moves.js";
import { drawNote, notesOn, targetsAt } from "./notes.js";

/**
 * @typedef {import("./model.js").Line} Line
 * @typedef {import("./model.js").Played} Played
 * @typedef {import("../dom.js").Child[]} Children
 *
 * @typedef {object} Hooks What the page around the viewer adds to it.
 * @property {(line: Line) => Promise<Played>} [load] the frames of a variation
 * @property {(place: URLSearchParams) => void} [moved]
 * @property {(place: number) => void} [onCard]
 * @property {(card: string) => void} [tryInstead]
 * @property {(note: import("./model.js").Note) => void} [edit]
 * @property {() => Children} [actions] shown under the position
 * @property {() => Children} [unanalysed] shown while there is no analysis
 */

// Safari refuses to change the address much more often.
const ADDRESS_MILLISECONDS = 350;

export class Viewer {
  /** @param {import("./model.js").Study} study @param {number | null} [onlySeat] the one view that there is */
  constructor(study, onlySeat = null) {
    this.study = study;
    this.played = study.played;
    this.index = 0;
    this.seat = onlySeat;
    /** Places of the cards chosen so far for a discard. @type {number[]} */
    this.picked = [];
    /** @type {Hooks} */
    this.hooks = {};
    this.addressTimer = 0;

    this.board = el("div", { class: "replay-stage" });
    this.says = el("p", { class: "says grow", "aria-live": "polite" });
    this.here = el("section", { class: "stack here", "aria-label": "This position" });
    this.analysis = el("section", { class: "panel stack" });
    this.moves = el("section", { class: "panel stack" });
    this.controls = makeControls(this, this.board);
    const seats = study.names.map((name, seat) => el("option", { value: seat }, `As ${name}`));
    this.chooser = el("select", { "aria-label": "Whose view", onchange: () => this.lookFrom(this.chooser.value) }, el("option", { value: "" }, "All cards"), seats);
    this.element = el(
      "div",
      { class: "viewer" },
      el("div", { class: "stack tight viewer-main" }, this.board, el("div", { class: "row caption" }, this.says, onlySeat === null && this.chooser), this.controls.bar),
      el("div", { class: "stack viewer-side" }, this.here, this.analysis, this.moves),
    );
  }

  get frame() {
    return this.played.frames[this.index];
  }

  /** Whether a frame of the line being shown is one that the real hand never reached. */
  isAstray(frame = this.frame) {
    return this.played !== this.study.played && !continues(this.study.played.line, lineTo(this.played, frame));
  }

  /** @param {number} seat */
  sees(seat) {
    return this.seat === null || this.seat === seat;
  }

  /** @param {string} seat its number, or nothing for all cards */
  lookFrom(seat) {
    this.seat = this.study.names[Number(seat)] !== undefined && seat.trim() ? Number(seat) : null;
    this.chooser.value = String(this.seat ?? "");
    this.go(this.index);
  }

  /** @param {number} index */
  go(index) {
    this.index = Math.max(0, Math.min(index, this.played.frames.length - 1));
    this.picked = [];
    this.draw();
    clearTimeout(this.addressTimer);
    this.addressTimer = setTimeout(() => this.element.isConnected && this.hooks.moved?.(this.place()), ADDRESS_MILLISECONDS);
  }

  /** The position after so many plays, or the nearest that there is. @param {Played} played @param {string} at @param {number} play */
  show(played, at, play) {
    this.played = played;
    const exact = played.frames.findIndex((frame) => frame.at === at && frame.play === play);
    this.go(exact >= 0 ? exact : played.frames.filter((frame) => frame.play <= play).length - 1);
  }

  /** The same, for a choice made in a list. @param {Played} played @param {string} at @param {number} play */
  pick(played, at, play) {
    this.show(played, at, play);
    this.reveal();
  }

  reveal() {
    this.board.scrollIntoView({ block: "nearest" });
  }

  /** @param {Line} line @param {string} at @param {number} play */
  async follow(line, at, play) {
    try {
      this.show((await this.hooks.load?.(line)) ?? this.study.played, at, play);
    } catch (error) {
      toast(messageOf(error));
    }
  }

  /** The position, for an address. */
  place() {
    const { at, play } = this.frame;
    const place = new URLSearchParams();
    if (at !== "deal" && at !== "pass") place.set("play", String(play));
    if (at !== "play") place.set("at", at);
    if (this.seat !== null) place.set("seat", String(this.seat));
    if (this.played !== this.study.played) place.set("line", lineKey(this.played.line).replace(/-+$/, ""));
    return place;
  }

  /** @param {URLSearchParams} place */
  async goTo(place) {
    const [at, play, line] = [place.get("at") ?? "play", Number(place.get("play")) || 0, place.get("line")];
    this.lookFrom(place.get("seat") ?? "");
    if (line) await this.follow(keyLine(line), at, play);
    else if (place.has("at") || place.has("play")) this.show(this.study.played, at, play);
  }

  draw() {
    const { study, frame, seat, picked, hooks } = this;
    const focused = this.element.contains(document.activeElement) && nameOf(document.activeElement);
    const decisions = decisionsAt(this);
    const better = decisions.flatMap((decision) => (decision.mistake ? decision.choices[0].cards : []));
    const most = Math.max(...study.played.frames[0].counts);
    fill(this.board, drawBoard({ study, frame, seat, most, better, picked, onCard: hooks.onCard }));
    this.board.classList.toggle("astray", this.isAstray());
    if (this.says.textContent !== frame.says) fill(this.says, frame.says);
    this.controls.update();

    const isLast = this.index === this.played.frames.length - 1;
    const targets = targetsAt(this).filter((target) => target.on !== "hand" || target.line || isLast || !this.index);
    const notes = targets.flatMap((target) => notesOn(this, target)).filter((note) => note.text || note.mark || note.id);
    const back = () => this.show(study.played, "play", Math.min(frame.play, this.played.kept));
    fill(
      this.here,
      isLast && this.played.foul && el("p", { class: "note error" }, `The record breaks a rule here. ${this.played.foul}`),
      this.played !== study.played && el("div", { class: "note warning row apart what-if" }, el("b", {}, "What if…"), el("button", { class: "quiet", onclick: back }, "Back to the real hand")),
      notes.length > 0 && el("ul", { class: "plain stack tight" }, notes.map((note) => drawNote(this, note))),
      decisions.map((decision) => drawDecision(this, decision)),
      hooks.actions?.(),
    );
    this.here.hidden = !this.here.hasChildNodes();
    this.drawAnalysis();
    fill(this.moves, el("h2", {}, "The play"), drawMoves(this));

    // Drawing anew must not lose the place of someone who uses the keyboard.
    if (focused && !this.element.contains(document.activeElement)) {
      const again = [...this.element.querySelectorAll("button, select")].find((each) => nameOf(each) === focused);
      if (again instanceof HTMLElement) again.focus({ preventScroll: true });
    }
  }

  drawAnalysis() {
    const content = this.study.analysis ? drawAnalysis(this, this.study.analysis) : this.hooks.unanalysed?.();
    fill(this.analysis, el("h2", {}, "Analysis"), content);
    this.analysis.hidden = !content;
  }
}

/** @param {Element | null} control */
function nameOf(control) {
  return control?.getAttribute("data-step") ?? control?.getAttribute("aria-label") ?? control?.textContent;
}
