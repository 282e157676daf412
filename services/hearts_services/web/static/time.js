/** @type {[string, number][]} */
const UNITS = [["day", 86400], ["hour", 3600], ["minute", 60]];

/** @param {number} count @param {string} thing */
export function plural(count, thing) {
  return `${count} ${thing}${Math.abs(count) === 1 ? "" : "s"}`;
}

/** In the largest unit that there are two of, or exactly one; rounded down. @param {number} seconds */
export function span(seconds) {
  const [unit, size] = UNITS.find(([, size]) => seconds >= 2 * size || seconds === size) ?? ["second", 1];
  return plural(Math.max(0, Math.floor(seconds / size)), unit);
}

/** In the reader's own time zone. @param {string} moment */
export function when(moment) {
  const date = new Date(moment);
  const today = date.toDateString() === new Date().toDateString();
  return date.toLocaleString([], { hour: "numeric", minute: "2-digit", ...(!today && { month: "short", day: "numeric" }) });
}
