import { byId, onSubmit } from "./dom.js";
import { joinTable, signUp } from "./seating.js";

const form = byId("join");

onSubmit(form, async (fields) => {
  const offer = JSON.parse(form.dataset.offer ?? "");
  await signUp(fields, offer);
  await joinTable(offer);
});
