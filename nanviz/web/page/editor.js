// The panel in which an engine's file is edited. inside/editor.py is its other half.

import { byId } from "page/site";
import { read, write } from "page/storage";

const TYPING_PAUSE_MS = 300;
let timer;

export function openEditor(name, text, send) {
  const [field, draft] = [byId("editor-text"), read(`draft/${name}`)];
  const save = () => send({ kind: "edit", name, text: field.value });
  byId("editor-name").textContent = name;
  field.value = draft?.of === text ? draft.text : text;
  if (draft?.of === text) save(); // So that its mistake is told again.
  field.oninput = () => {
    clearTimeout(timer);
    timer = setTimeout(save, TYPING_PAUSE_MS);
  };
  byId("editor").hidden = false;
  field.setSelectionRange(0, 0);
  field.focus();
}

/** The file has been changed from elsewhere. With no text, it has gone with its work. */
export function followFile(text) {
  clearTimeout(timer);
  byId("editor-text").value = text;
  if (text === "") byId("editor").hidden = true;
}

/** Text that does not load yet. Null forgets it. */
export function keepDraft(name, draft) {
  write(`draft/${name}`, draft);
}
