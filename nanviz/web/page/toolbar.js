// The buttons, which stand in for keys that a Chromebook or a tablet lacks, and the two dialogs.

import { showBanner } from "page/banners";
import { KEYS } from "page/keys";
import { toFragment } from "page/link";
import { byId, isTouch } from "page/site";
import { terminal } from "page/terminal";

export function startToolbar({ press, send, forget }) {
  addEventListener("click", (event) => {
    const button = event.target.closest("button");
    if (!button) return;
    const { key, command, close } = button.dataset;
    if (key) press(KEYS[key]);
    if (command) send({ kind: "command", line: command });
    if (close !== undefined) button.closest("dialog").close();
    if (!isTouch && !document.querySelector("dialog[open]")) terminal.focus();
  });
  // A button leaves the focus where it was, so that typing goes on, and a tablet's keyboard stays.
  addEventListener("mousedown", (event) => {
    if (!event.target.closest("input, dialog, .banner span")) event.preventDefault();
    if (event.target.closest("main") && !isTouch) terminal.focus();
  });
  byId("share").onclick = () => send({ kind: "share" });
  byId("about").onclick = () => byId("about-dialog").showModal();
  byId("forget").onclick = () =>
    showBanner("forget", "Forget your lines, your history and the files that you opened?", {
      "Forget them": forget,
      Cancel() {},
    });
}

export async function offerLink(work) {
  let link;
  try {
    link = location.href.split("#")[0] + (await toFragment(work));
  } catch (error) {
    showBanner("link", `This session cannot be shared: ${error.message}. Use Save instead.`);
    return;
  }
  const onDisk = location.protocol === "file:" ? " It names a file on this computer." : "";
  const describe = (lead) => {
    byId("share-note").textContent = `${lead} It holds your lines, and any lesson's step.${onDisk}`;
  };
  describe("Copy this link.");
  byId("link").value = link;
  byId("share-dialog").showModal();
  byId("link").select();
  navigator.clipboard?.writeText(link).then(
    () => describe("This link has been copied."),
    () => {},
  );
}
