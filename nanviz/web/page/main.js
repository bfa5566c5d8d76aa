// Joins the parts of the page: keys go to Python, and what Python says goes to whoever needs it.

import { hideBanner, showBanner } from "page/banners";
import { offerLink, offerWorks } from "page/dialogs";
import { followFile, keepDraft, openEditor } from "page/editor";
import { acceptFiles, download } from "page/files";
import { Keeper } from "page/keeper";
import { KEYS, TAKEN_KEYS } from "page/keys";
import { Python, fetchPython } from "page/python";
import { byId, isEmbedded, isTouch, site } from "page/site";
import { canStore, isAllWritten, read, write } from "page/storage";
import { showTheme, terminal } from "page/terminal";
import { enableButtons, startToolbar } from "page/toolbar";
import { Field, watchSwipes } from "page/touch";
import { startFitting } from "page/type-size";

const STARTING = byId("status").textContent;

const python = new Python({
  write: ({ text }) => terminal.write(text),
  ready: () => terminal.write("", () => showOpening(false)),
  loaded: ({ isWhole }) => keeper.loaded(isWhole),
  keep: ({ id, changes }) => keeper.keep(id, changes),
  place: ({ id, place }) => keeper.keepPlace(id, place),
  history: ({ lines }) => write("history", [...readHistory(), ...lines].slice(-site.historyLines)),
  theme({ theme }) {
    if (theme !== document.documentElement.dataset.theme) write("theme", theme);
    showTheme(theme);
  },
  opened({ transcripts, place, faults }) {
    if (faults.length > 0) showBanner("file", `${faults.join(". ")}.`);
    keeper.openTranscripts(transcripts, place);
  },
  differs({ path }) {
    if (!path) return hideBanner("differs");
    const name = path.split("/").at(-1);
    showBanner("differs", `Your ${name} differs from this site's, which its lessons use.`, {
      "Use the site's": () => send({ kind: "command", line: `:engine ${path}` }),
      "Keep mine"() {},
    });
  },
  buttons: ({ enabled }) => enableButtons(enabled),
  prompt: (prompt) => field.follow(prompt),
  edit: ({ name, text }) => openEditor(name, text, send),
  edited: ({ text }) => followFile(text),
  draft: ({ name, draft }) => keepDraft(name, draft),
  download: ({ name, text }) => download(name, text),
  share: ({ work, note }) => offerLink(work, note),
  stuck: () => recover("Cancelled. Python had to start again to stop that."),
  stopped({ reason }) {
    if (keeper.isLoading && keeper.isLeftOut) window.cannotStart(new Error(reason));
    else recover(`nanviz stopped (${reason}), and has started again.`);
  },
});
const send = (message) => python.send(message);
const keeper = new Keeper(send);
const field = new Field(send, cancelIfSlow);

async function start({ isEmpty }) {
  showOpening(true);
  field.restart();
  python.start(await pythonFiles, {
    engine: site.engine,
    files: site.files,
    work: keeper.opening(isEmpty),
    theme: document.documentElement.dataset.theme,
    history: readHistory(),
    takenKeys: TAKEN_KEYS,
    size: [terminal.cols, terminal.rows],
  });
}

/** Start again from what is stored, unless loading that was the trouble. */
function recover(message) {
  showBanner("restart", message);
  start({ isEmpty: keeper.isLoading });
}

function cancelIfSlow() {
  if (python.isSlow) python.cancel();
  return python.isSlow;
}

function press(keys) {
  if (keys === KEYS.escape && cancelIfSlow()) return;
  if (!python.isReady) window.echoKeys(keys);
  send({ kind: "keys", keys });
}

function pressButton(name) {
  if (name !== "escape" || !cancelIfSlow()) send({ kind: "button", name });
}

function readHistory() {
  const lines = read("history");
  return Array.isArray(lines) ? lines.map(String) : [];
}

function showOpening(isShown) {
  byId("opening").hidden = !isShown;
  if (!isShown) byId("typed").textContent = "";
}

const pythonFiles = fetchPython((fraction) => {
  const percent = Math.floor(100 * fraction);
  byId("status").textContent = percent < 100 ? `${STARTING} ${percent}%` : STARTING;
});

showTheme(site.themes.includes(read("theme")) ? read("theme") : site.theme);
startFitting();
terminal.onData(press);
terminal.onResize(({ cols, rows }) => send({ kind: "resize", size: [cols, rows] }));
startToolbar(pressButton);
byId("share").onclick = () => send({ kind: "share" });
byId("my-work").onclick = () => offerWorks(keeper);
watchSwipes(press, pressButton);
acceptFiles((files) => send({ kind: "open", files }));

// The browser asks before it closes a page with lines that are not stored yet.
addEventListener("beforeunload", (event) => {
  if (python.hasLinesInHand || (canStore && !isAllWritten())) event.preventDefault();
});

removeEventListener("keydown", window.keepEarlyKey);
for (const keys of window.earlyKeys) send({ kind: "keys", keys });
if (!isTouch && (!isEmbedded || document.hasFocus())) terminal.focus();

await keeper.start();
await start({ isEmpty: false });
