// Writing, changing and deleting notes, and keeping up with other people's.

import { api, Problem, randomText } from "../api.js";
import { ask } from "../ask.js";
import { el, onSubmit, toast } from "../dom.js";
import { keep, recall } from "../kept.js";
import { MARKS } from "./model.js";
import { AUDIENCES, targetName, targetsAt } from "./notes.js";
import { about, handPath } from "./server.js";
import { action, openSheet } from "./sheet.js";

/**
 * @typedef {import("./viewer.js").Viewer} Viewer
 * @typedef {import("./model.js").Note} Note
 */

const LONGEST_NOTE = 2000;
let latestRefresh = 0;

/** @param {Viewer} viewer */
export async function refreshNotes(viewer) {
  const refresh = ++latestRefresh;
  const { notes } = await api("GET", handPath("/notes"));
  if (refresh !== latestRefresh || JSON.stringify(notes) === JSON.stringify(viewer.study.notes)) return;
  viewer.study.notes = notes;
  viewer.draw();
}

/** @param {Viewer} viewer @param {string} title @param {import("./model.js").Target[]} [targets] */
export function writeNote(viewer, title, targets = targetsAt(viewer)) {
  const options = targets.map((target, at) => el("option", { value: at }, targetName(viewer, target)));
  const chooser = el("label", { class: "field", hidden: targets.length < 2 }, "On", el("select", { name: "target" }, options));
  // Closing the dialog by a slip of the thumb loses no words.
  const draft = `note-draft:${about.id}`;
  const form = noteForm({ mark: null, text: recall(draft) ?? "", audience: recall("note-audience") }, chooser);
  form.addEventListener("input", () => keep(draft, form.querySelector("textarea")?.value));
  const dialog = openSheet(title, form);
  let [sent, key] = ["", ""];
  onSubmit(form, async ({ target, mark, text, audience }) => {
    const note = { ...targets[Number(target)], mark: mark || null, text, audience };
    if (sent !== JSON.stringify(note)) [sent, key] = [JSON.stringify(note), randomText()];
    await api("POST", handPath("/notes"), note, key);
    keep(draft, "");
    keep("note-audience", audience);
    await refreshNotes(viewer);
    dialog.close();
  });
}

/** @param {Viewer} viewer @param {Note} note */
export function editNote(viewer, note) {
  const path = handPath(`/notes/${note.id}`);
  async function remove() {
    if (!(await ask("Delete this note?", "It cannot be brought back.", "Delete"))) return;
    await api("DELETE", path);
    await refreshNotes(viewer);
    dialog.close();
    toast("Deleted.");
  }
  const form = noteForm(note, null, action("Delete", remove, "danger"));
  const dialog = openSheet("Edit your note", form);
  let { revision } = note;
  onSubmit(form, async ({ mark, text, audience }) => {
    try {
      await api("PUT", path, { mark: mark || null, text, audience, revision });
    } catch (error) {
      if (!(error instanceof Problem && error.status === 409)) throw error;
      await refreshNotes(viewer);
      const now = viewer.study.notes.find((each) => each.id === note.id);
      revision = now?.revision ?? revision;
      throw new Error(`You changed this note elsewhere, to “${now?.text}”. Save again to replace that.`, { cause: error });
    }
    await refreshNotes(viewer);
    dialog.close();
  });
}

/** @param {Pick<Note, "mark" | "text" | "audience">} note @param {Node | null} first @param {Node} [last] */
function noteForm(note, first, last) {
  const marks = Object.entries({ "": "No mark", ...MARKS }).map(([mark, name]) =>
    el("label", { title: name }, el("input", { type: "radio", name: "mark", value: mark, checked: mark === (note.mark ?? ""), "aria-label": name }), mark || "–"),
  );
  const audiences = Object.entries(AUDIENCES)
    .filter(([audience]) => about.isTable || audience !== "table")
    .map(([audience, name]) => el("option", { value: audience, selected: audience === note.audience }, name));
  return el(
    "form",
    { class: "stack" },
    first,
    el("fieldset", { class: "marks", "aria-label": "Mark" }, marks),
    el("label", { class: "field" }, "Note", el("textarea", { name: "text", rows: 4, maxlength: LONGEST_NOTE, autofocus: true }, note.text)),
    el("label", { class: "field" }, "Who sees it", el("select", { name: "audience" }, audiences)),
    el("div", { class: "row apart" }, el("button", { class: "primary" }, "Save"), last),
  );
}
