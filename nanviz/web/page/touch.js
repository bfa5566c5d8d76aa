// A tablet types into a real field, since on-screen keyboards and terminals get on badly.
// Swiping sideways turns a page, and swiping up or down scrolls.

import { KEYS } from "page/keys";
import { byId } from "page/site";
import { terminal } from "page/terminal";

const SWIPE_PIXELS = 60;
const SCROLL_PIXELS = 30;
const [WHEEL_UP, WHEEL_DOWN] = [64, 65];

export function startTouch(press) {
  mirrorField(press);
  watchSwipes(press);
}

/** However the field is edited, the prompt is sent the keys that would make it match. */
function mirrorField(press) {
  const field = byId("line");
  let sent = [];
  field.oninput = () => {
    // A phone's keyboard curls quotes as they are typed.
    const now = [...field.value.replace(/[“”]/g, '"')];
    let same = 0;
    while (same < sent.length && sent[same] === now[same]) same += 1;
    press(KEYS.backspace.repeat(sent.length - same) + now.slice(same).join(""));
    sent = now;
  };
  // Other keys enter the line, recall another or move its cursor, so the field starts afresh.
  const empty = () => {
    field.value = "";
    sent = [];
  };
  addEventListener("click", ({ target }) => target.closest("[data-key]") && empty());
  field.onkeydown = (event) => {
    const name = event.key.toLowerCase().replace("arrow", "");
    const isForField = name === "tab" || (name === "backspace" && field.value !== "");
    if (!Object.hasOwn(KEYS, name) || isForField) return;
    event.preventDefault();
    press(KEYS[name]);
    empty();
  };
}

function watchSwipes(press) {
  const area = byId("terminal");
  let start, scrolledTo;
  area.addEventListener("touchstart", ({ touches }) => {
    start = touches.length === 1 ? touches[0] : null;
    scrolledTo = start?.clientY;
  });
  area.addEventListener("touchmove", ({ touches: [finger] }) => {
    const down = finger.clientY - scrolledTo;
    if (!start || Math.abs(down) < SCROLL_PIXELS) return;
    scrolledTo = finger.clientY;
    press(`\x1b[<${down > 0 ? WHEEL_UP : WHEEL_DOWN};${cellUnder(start).join(";")}M`);
  });
  area.addEventListener("touchend", ({ changedTouches: [finger] }) => {
    if (!start) return;
    const [right, down] = [finger.clientX - start.clientX, finger.clientY - start.clientY];
    if (Math.abs(right) > Math.max(SWIPE_PIXELS, 2 * Math.abs(down))) {
      press(right < 0 ? KEYS.pagedown : KEYS.pageup);
    }
  });
}

/** A column and a row, from 1. */
function cellUnder({ clientX, clientY }) {
  const box = terminal.element.getBoundingClientRect();
  const column = ((clientX - box.left) / box.width) * terminal.cols;
  const row = ((clientY - box.top) / box.height) * terminal.rows;
  return [column, row].map((place) => Math.max(1, Math.ceil(place)));
}
