// Joins the parts of the page: keys go to Python, and what Python says goes to whoever needs it.

import { showBanner } from "page/banners";
import { acceptFiles, download } from "page/files";
import { Keeper } from "page/keeper";
import { KEYS, TAKEN_KEYS } from "page/keys";
import { Python, fetchPython } from "page/python";
import { byId, isEmbedded, isTouch, site } from "page/site";
import { lasting } from "page/storage";
import { showTheme, terminal } from "page/terminal";
import { offerLink, startToolbar } from "page/toolbar";
import { startTouch } from "page/touch";
import { startFitting } from "page/type-size";
import { NO_WORK } from "page/work";

const STARTING = byId("status").textContent;

const keeper = new Keeper(start);
const python = new Python({
  write: ({ text }) => terminal.write(text),
  ready: () => terminal.write("", () => showOpening(false)),
  loaded({ work, isWhole, theme }) {
    keeper.loaded(work, isWhole);
    showTheme(theme);
  },
  changed({ work, theme, history }) {
    keeper.keep(work);
    if (theme !== document.documentElement.dataset.theme) lasting.write("theme", theme);
    lasting.write("history", history);
    showTheme(theme);
  },
  replacing: () => keeper.replacing(),
  download: ({ name, text }) => download(name, text),
  share: ({ work }) => offerLink(work),
  stuck: () => recover("Cancelled. Python had to start again to stop that."),
  stopped({ reason }) {
    if (!python.isReady && keeper.work === NO_WORK) window.cannotStart(new Error(reason));
    else recover(`nanviz stopped (${reason}), and has started again.`);
  },
});

async function start() {
  showOpening(true);
  const history = lasting.read("history");
  python.start(await pythonFiles, {
    engine: site.engine,
    files: site.files,
    work: keeper.work,
    source: keeper.source,
    theme: document.documentElement.dataset.theme,
    history: Array.isArray(history) ? history.map(String) : [],
    takenKeys: TAKEN_KEYS,
    size: [terminal.cols, terminal.rows],
  });
}

/** Start again from the last work that Python reported, unless loading that was the trouble. */
function recover(message) {
  if (!python.isReady) keeper.abandon();
  showBanner("restart", message);
  start();
}

function press(keys) {
  if (keys === KEYS.escape && python.isSlow) return python.cancel();
  if (!python.isReady) window.echoKeys(keys);
  python.send({ kind: "keys", keys });
}

function showOpening(isShown) {
  byId("opening").hidden = !isShown;
  if (!isShown) byId("typed").textContent = "";
}

const pythonFiles = fetchPython((fraction) => {
  const percent = Math.floor(100 * fraction);
  byId("status").textContent = percent < 100 ? `${STARTING} ${percent}%` : STARTING;
});

const theme = lasting.read("theme");
showTheme(site.themes.includes(theme) ? theme : site.theme);
startFitting();
terminal.onData(press);
terminal.onResize(({ cols, rows }) => python.send({ kind: "resize", size: [cols, rows] }));
startToolbar({ press, send: (message) => python.send(message), forget: () => keeper.forget() });
startTouch(press);
acceptFiles((files) => python.send({ kind: "open", files }));

removeEventListener("keydown", window.keepEarlyKey);
for (const keys of window.earlyKeys) python.send({ kind: "keys", keys });
if (!isTouch && (!isEmbedded || document.hasFocus())) terminal.focus();

await keeper.followLink();
addEventListener("hashchange", async () => (await keeper.followLink()) && start());
await start();
