import { address, api, send } from "./api.js";
import { byId, onSubmit } from "./dom.js";

onSubmit(byId("erase"), async () => {
  await api("DELETE", "/me");
  await send("DELETE", "/session");
  location.replace(address("/"));
});
