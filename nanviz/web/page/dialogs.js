// The dialogs for sharing and for choosing a work.

import { element, showBanner } from "page/banners";
import { toFragment } from "page/link";
import { byId } from "page/site";
import { OWN, listWorks, recordsOf } from "page/work";

export function offerText(note, text) {
  byId("copy-note").textContent = note;
  byId("copy-text").value = text;
  byId("copy-dialog").showModal();
  byId("copy-text").select();
}

export async function offerLink(work, note) {
  try {
    const link = location.href.split("#")[0] + (await toFragment(work));
    const onDisk = location.protocol === "file:" ? " It names a file on this computer." : "";
    offerText(`Copy this link. ${note}${onDisk}`, link);
    navigator.clipboard?.writeText(link).then(
      () => (byId("copy-note").textContent = `This link has been copied. ${note}${onDisk}`),
      () => {},
    );
  } catch (error) {
    showBanner("link", `This session cannot be shared: ${error.message}. Use Save instead.`);
  }
}

export function offerWorks(keeper) {
  const rows = listWorks().map((id) => {
    const records = recordsOf(id);
    const title = id === OWN ? "Your own work" : (records.title ?? "Another work");
    const button = (textContent, onclick) => element("button", { textContent, onclick });
    const open = button("Show", () => keeper.show(id));
    open.disabled = id === keeper.id;
    const forget = button("Forget…", () =>
      showBanner("forget", `${title}: forget its lines and its files?`, {
        "Forget them": () => keeper.remove(id),
        Cancel() {},
      }),
    );
    const name = element("b", { textContent: title });
    return element("li", {}, name, element("span", {}, summary(records)), open, forget);
  });
  byId("works").replaceChildren(...rows);
  byId("works-dialog").showModal();
}

function summary(records) {
  const keys = Object.keys(records).sort();
  const pieces = keys.filter((key) => key.startsWith("lines/")).map((key) => records[key]);
  const lines = pieces.join("\n").match(/^(?:[^:\n]|:decode).*/gm) ?? [];
  const files = keys.filter((key) => key.startsWith("file/")).map((key) => key.slice(5));
  const count = lines.length === 1 ? "1 line" : `${lines.length} lines`;
  return [count, ...files, ...lines.slice(-1)].join(" · ");
}
