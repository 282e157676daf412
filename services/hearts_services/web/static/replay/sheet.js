// Dialogs, and handing things to the person: the clipboard and downloads.

import { byId, el, messageOf, toast } from "../dom.js";

/** Opens a dialog, which goes away when closed. @param {string} title @param {HTMLElement} content */
export function openSheet(title, content) {
  const close = el("button", { class: "quiet", onclick: () => dialog.close() }, "Close");
  const dialog = el("dialog", { "aria-label": title }, el("header", {}, el("h2", {}, title), close), content);
  dialog.addEventListener("close", () => {
    // The page's one toast may have moved in.
    document.body.append(byId("toast"));
    dialog.remove();
  });
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/** A button that waits for its work, and says if that fails. @param {string} label @param {() => unknown} work @param {string} [look] */
export function action(label, work, look = "") {
  const button = el("button", { type: "button", class: look }, label);
  button.addEventListener("click", async () => {
    if (button.hasAttribute("aria-busy")) return;
    button.setAttribute("aria-busy", "true");
    try {
      await work();
    } catch (error) {
      toast(messageOf(error));
    } finally {
      button.removeAttribute("aria-busy");
    }
  });
  return button;
}

/** Lines of text to copy. @param {string} label @param {string} text */
export function copyable(label, text) {
  const box = el("textarea", { readonly: true, "aria-label": label, class: "code", rows: 8, wrap: "off" }, text);
  async function copy() {
    box.select();
    // Over plain HTTP, a page has only the old way.
    if (navigator.clipboard) await navigator.clipboard.writeText(text);
    else document.execCommand("copy");
    toast("Copied.");
  }
  return el("div", { class: "stack tight" }, box, action("Copy the text", copy));
}

/** @param {Blob} blob @param {string} name */
export function save(blob, name) {
  const url = URL.createObjectURL(blob);
  el("a", { href: url, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}
