// The buttons, which stand in for keys that a Chromebook or a tablet lacks.

import { byId, isTouch } from "page/site";
import { terminal } from "page/terminal";

export function startToolbar(pressButton) {
  addEventListener("click", ({ target }) => {
    const button = target.closest("button");
    if (!button) return;
    if (button.name) pressButton(button.name);
    button.closest("dialog")?.close();
    if (!isTouch && !document.querySelector("dialog[open]")) terminal.focus();
  });
  // A button leaves the focus where it was, so that typing goes on, and a tablet's keyboard stays.
  addEventListener("mousedown", (event) => {
    if (!event.target.closest("input, textarea, dialog, .banner span")) event.preventDefault();
    if (event.target.closest("main") && !isTouch) terminal.focus();
  });
  byId("about").onclick = () => byId("about-dialog").showModal();
  byId("close-editor").onclick = () => (byId("editor").hidden = true);
}

/** They are not truly disabled, as a click must still count when it is ahead of this news. */
export function enableButtons(names) {
  for (const button of document.querySelectorAll("nav [name]")) {
    button.setAttribute("aria-disabled", !names.includes(button.name));
  }
}
