// The terminal. xterm.js draws it as ordinary text, which can be selected.

import { Terminal } from "page/xterm";
import { Unicode11Addon } from "page/xterm-unicode";
import { isTaken } from "page/keys";
import { byId, isEmbedded, isTouch } from "page/site";

const COPY_REQUEST = 52;

const cssVariable = (name) => getComputedStyle(document.body).getPropertyValue(`--${name}`);

export const terminal = new Terminal({
  allowProposedApi: true,
  fontFamily: cssVariable("mono"),
  scrollback: 0,
  macOptionClickForcesSelection: true,
  linkHandler: { activate() {} }, // A lesson in a link may be a stranger's, so its text is text.
});
terminal.loadAddon(new Unicode11Addon());
terminal.unicode.activeVersion = "11";
terminal.attachCustomKeyEventHandler((event) => !isTaken(event));
terminal.open(byId("terminal"));

// This is how `:copy` asks a terminal to copy.
terminal.parser.registerOscHandler(COPY_REQUEST, (request) => {
  navigator.clipboard?.writeText(atob(request.split(";")[1])).catch(() => {});
  return true;
});

// Until it is clicked, an embedded terminal lets the page around it scroll.
byId("terminal").addEventListener(
  "wheel",
  (event) => {
    if (event.ctrlKey || (isEmbedded && !document.hasFocus())) event.stopPropagation();
  },
  { capture: true },
);

// A tap should select a word, and not raise the keyboard. touch.js has a field for typing.
if (isTouch) terminal.textarea.inputMode = "none";

export function showTheme(name) {
  if (terminal.options.theme.name === name) return;
  document.documentElement.dataset.theme = name;
  terminal.options.theme = {
    name,
    background: cssVariable("background"),
    foreground: cssVariable("text"),
    selectionBackground: `${cssVariable("accent")}55`,
  };
}
