// A tablet types into a real field, since on-screen keyboards and terminals get on badly.
// Swiping sideways turns a page, and swiping up or down scrolls.

import { KEYS } from "page/keys";
import { byId, isTouch } from "page/site";
import { terminal } from "page/terminal";

const SWIPE_PIXELS = 60;
const SCROLL_PIXELS = 30;
const [WHEEL_UP, WHEEL_DOWN] = [64, 65];

/** What is in the field is the line that runs: each message carries its whole text. */
export class Field {
  #input = byId("line");
  #send;
  #sent = 0;

  constructor(send, cancelIfSlow) {
    this.#send = send;
    this.#input.oninput = () => this.#pass("");
    this.#input.onpaste = (event) => {
      event.preventDefault(); // The field would join the lines, and the app keeps them apart.
      this.#pass(`\x1b[200~${event.clipboardData.getData("text")}\x1b[201~`);
    };
    this.#input.onkeydown = (event) => {
      const name = event.key.toLowerCase().replace("arrow", "");
      const isForField = ["left", "right", "backspace"].includes(name) && this.#input.value !== "";
      if (!Object.hasOwn(KEYS, name) || isForField || event.isComposing) return;
      event.preventDefault();
      if (name !== "escape" || !cancelIfSlow()) this.#pass(KEYS[name]);
    };
    // A tap on the terminal would take the focus, and the keyboard would go with it.
    terminal.textarea.addEventListener("focus", ({ relatedTarget }) => {
      if (relatedTarget === this.#input) this.#input.focus();
    });
    for (const button of byId("touch").querySelectorAll("button")) {
      button.onclick = () => this.#pass(KEYS[button.value]);
    }
  }

  /** The app's prompt has changed. News from before the latest edit would undo that edit. */
  follow({ text, cursor, edits }) {
    if (!isTouch || edits < this.#sent) return;
    if (text !== straightened(this.#input.value)) this.#input.value = text;
    const place = [...text].slice(0, cursor).join("").length;
    if (place !== this.#input.selectionEnd) this.#input.setSelectionRange(place, place);
  }

  #pass(keys) {
    const { value, selectionEnd } = this.#input;
    const cursor = Array.from(value.slice(0, selectionEnd)).length;
    this.#send({ kind: "field", text: straightened(value), cursor, keys, edits: ++this.#sent });
    if (keys === KEYS.enter) this.#input.value = "";
  }

  /** Python is starting, and knows nothing of what has been typed. */
  restart() {
    if (this.#input.value || this.#sent > 0) this.#pass("");
  }
}

/** A phone's keyboard curls quotes as they are typed. */
const straightened = (text) => text.replace(/[“”]/g, '"');

export function watchSwipes(press, pressButton) {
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
      pressButton(right < 0 ? "next" : "back");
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
