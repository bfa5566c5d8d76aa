// Which keys belong to the browser, and what a terminal sends for those of the touch field.

import { isEmbedded } from "page/site";

export const KEYS = {
  up: "\x1b[A",
  down: "\x1b[B",
  right: "\x1b[C",
  left: "\x1b[D",
  enter: "\r",
  escape: "\x1b",
  backspace: "\x7f",
};

// Some no page can have, such as ctrl+t. The rest are ones that people count on: copy, paste,
// find, reload and zoom. Inside another page tab moves on, as it does from any other control.
export const TAKEN_KEYS = [
  ...[..."cvflrntwq0-=+"].map((key) => `ctrl+${key}`),
  "f11",
  "f12",
  "shift+tab",
  ...(isEmbedded ? ["tab"] : []),
];

export function isTaken(event) {
  const modifier = event.ctrlKey ? "ctrl+" : event.shiftKey ? "shift+" : "";
  return !event.altKey && TAKEN_KEYS.includes(modifier + event.key.toLowerCase());
}
