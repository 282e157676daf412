import { address, send } from "./api.js";
import { byId, onSubmit } from "./dom.js";

onSubmit(byId("sign-in"), async (fields) => {
  await send("POST", "/session", fields);
  const next = new URLSearchParams(location.search).get("next") ?? "";
  // Only a path of ours, so that a link cannot send someone on to another site.
  location.replace(address(/^\/\w[\w/-]*(\?.*)?$/.test(next) ? next : "/"));
});
