// Files coming in, by a drop or the picker, and going out as downloads.

import { hideBanner, showBanner } from "page/banners";
import { offerText } from "page/dialogs";
import { asRead } from "page/link";
import { byId, isEmbedded, site } from "page/site";

/** `open` is given the text of each file, by name. */
export function acceptFiles(open) {
  async function read(files) {
    hideBanner("file");
    try {
      const texts = await Promise.all([...files].map(async (f) => [f.name, await textOf(f)]));
      if (texts.length > 0) open(Object.fromEntries(texts));
    } catch (error) {
      showBanner("file", error.message);
    }
  }
  const picker = byId("picker");
  byId("open").onclick = () => picker.click();
  picker.onchange = async () => {
    await read(picker.files);
    picker.value = ""; // So that the same file can be picked again, once it has been edited.
  };
  for (const type of ["dragover", "dragleave", "drop"]) {
    addEventListener(type, (event) => {
      event.preventDefault(); // Or the browser would leave this page to show the file.
      document.body.classList.toggle("dropping", type === "dragover");
      if (type === "drop") read(event.dataTransfer.files);
    });
  }
}

async function textOf(file) {
  const refusal = (why) => new Error(`Cannot read ${file.name}: ${why}.`);
  if (file.size > site.longestFile) throw refusal("it is too large");
  const bytes = await file.arrayBuffer().catch(() => {
    throw refusal("it is a folder, or it has gone");
  });
  try {
    const text = new TextDecoder("utf-8", { fatal: true }).decode(bytes);
    // UTF-16 with no byte order mark passes for UTF-8 with a NUL beside each letter.
    if (text.split("\0").length - 1 <= text.length / 4) return asRead(text);
  } catch {
    // The same advice serves.
  }
  const isText = file.type === "" || /^text\/|toml|json/.test(file.type);
  if (isText) throw refusal("it is not UTF-8 text; save it as UTF-8");
  throw refusal(`it seems to be of type ${file.type}, and not text`);
}

export function download(name, text) {
  const address = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href: address, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(address), 60_000);
  if (!isEmbedded) return;
  showBanner("download", "If no download began, the page around this one blocks downloads.", {
    "Copy the text": () => offerText(`Copy this into a file named ${name}.`, text),
    OK() {},
  });
}
