// Which keys belong to the browser, and what a terminal sends for those that have buttons.

import { isEmbedded } from "page/site";

export const KEYS = {
  f1: "\x1bOP",
  f2: "\x1bOQ",
  f3: "\x1bOR",
  f4: "\x1bOS",
  f5: "\x1b[15~",
  f6: "\x1b[17~",
  pageup: "\x1b[5~",
  pagedown: "\x1b[6~",
  up: "\x1b[A",
  down: "\x1b[B",
  right: "\x1b[C",
  left: "\x1b[D",
  tab: "\t",
  enter: "\r",
  escape: "\x1b",
  backspace: "\x7f",
};

// Some no page can have, such as ctrl+t. The rest are ones that people count on: copy, paste,
// find, reload and zoom. Inside another page tab moves on, as it does from any other control.
export const TAKEN_KEYS = [
  ...[..."cvflrntwq0-=+"].map((key) => `ctrl+${key}`),
  ...["f11", "f12", "shift+tab"],
  ...(isEmbedded ? ["tab"] : []),
];

export function isTaken(event) {
  const modifier = event.ctrlKey ? "ctrl+" : event.shiftKey ? "shift+" : "";
  return !event.altKey && TAKEN_KEYS.includes(modifier + event.key.toLowerCase());
}
