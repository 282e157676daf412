import { address, api, send } from "./api.js";
import { ask } from "./ask.js";
import { drawCard } from "./cards.js";
import { byId, el, fill, onSubmit, toast } from "./dom.js";
import { deviceId } from "./push.js";
import { linkBox } from "./sharing.js";

const SIGNING_OUT = "Without a sign-in link or another device, you cannot get back to your games.";

fill(byId("sample"), ["KC", "7D", "QS", "TH"].map((card) => drawCard(card)));

onSubmit(byId("rename"), async (fields) => {
  await api("PATCH", "/me", fields);
  toast("Saved.");
});

/** @param {"code" | "link"} kind @param {(made: any) => (Node | string)[]} show */
function makeOrRevoke(kind, show) {
  onSubmit(byId(kind), async (_, button) => {
    const made = await api(button?.getAttribute("value") ?? "POST", `/me/sign-in-${kind}`);
    byId(`${kind}-shown`).hidden = !made;
    byId(kind).querySelector("[value=DELETE]")?.toggleAttribute("hidden", !made);
    fill(byId(`${kind}-shown`), made && show(made));
    if (!made) toast(`The ${kind} no longer works.`);
  });
}

makeOrRevoke("link", ({ link }) => [linkBox("Your sign-in link", link)]);
makeOrRevoke("code", ({ code, seconds }) => [
  el("strong", { class: "code big-code" }, code),
  `On the other device, choose Sign in and type this. It works once, within ${seconds / 60} minutes.`,
]);

onSubmit(byId("sign-out"), async (_, button) => {
  const device = await deviceId().catch(() => null);
  if (button?.getAttribute("value") === "others") {
    await api("DELETE", `/me/other-tokens${device ? `?device=${device}` : ""}`);
    for (const stale of document.querySelectorAll("[id$=-shown], [value=DELETE]")) stale.setAttribute("hidden", "");
    toast("Every other device is signed out, and your link, code and email address are removed.");
  } else if (await ask("Sign out?", SIGNING_OUT, "Sign out here")) {
    if (device) await api("DELETE", `/me/notices/devices/${device}`);
    await send("DELETE", "/session");
    location.assign(address("/"));
  }
});
