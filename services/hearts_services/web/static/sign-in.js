import { address, send } from "./api.js";
import { byId, onSubmit } from "./dom.js";

onSubmit(byId("sign-in"), async (fields) => {
  await send("POST", "/session", fields);
  location.replace(address("/"));
});
