// Pasting or uploading hands, and the list of earlier uploads.

import { address, api } from "../api.js";
import { byId, el, fill, messageOf, onSubmit, toast } from "../dom.js";
import { rawApi } from "./raw.js";
import { action } from "./sheet.js";

const text = /** @type {HTMLTextAreaElement} */ (byId("text"));
const file = /** @type {HTMLInputElement} */ (byId("file"));

// Whichever was touched last is sent.
text.addEventListener("input", () => (file.value = ""));
byId("use-example").addEventListener("click", () => {
  [text.value, file.value] = [byId("example").textContent ?? "", ""];
  text.focus();
});

onSubmit(byId("upload"), async () => {
  // A file goes as its bytes, since the server knows more encodings than a browser would try.
  const body = file.files?.[0] ?? text.value;
  const answer = await rawApi("/uploads", { method: "POST", body, headers: { "Content-Type": "text/plain" } });
  location.assign(address(`/replays/${(await answer.json()).id}`));
});

async function listUploads() {
  /** @type {{id: string, title: string, hands: number, at: string}[]} */
  const uploads = (await api("GET", "/uploads")).uploads;
  const rows = uploads.map(({ id, title, hands, at }) => {
    async function remove() {
      if (!confirm("Delete this upload, with its notes and links?")) return;
      await api("DELETE", `/uploads/${id}`);
      await listUploads();
    }
    const facts = `${hands} ${hands === 1 ? "hand" : "hands"} · ${new Date(at).toLocaleDateString()}`;
    const link = el("a", { href: address(`/replays/${id}`) }, title);
    return el("li", { class: "row" }, el("div", { class: "grow" }, link, el("p", { class: "small muted" }, facts)), action("Delete", remove, "quiet danger"));
  });
  fill(byId("uploads"), el("h2", {}, "Your uploads"), el("ul", { class: "panel plain stack tight" }, rows));
  byId("uploads").hidden = !rows.length;
}

listUploads().catch((error) => toast(messageOf(error)));
