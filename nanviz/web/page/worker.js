// Starts Pyodide away from the page's own thread, and runs inside/visit.py on it.
// The first message brings every file that it needs, so it never uses the network.

const ROOT = "https://pyodide.invalid/"; // Pyodide wants an address, though nothing is fetched.
const FOLDER = "/course";
const TAR_BLOCK = 512;

const START = `
import asyncio, gc, sys
sys.dont_write_bytecode = True
gc.disable()

from pyodide.ffi import can_run_sync, run_sync
from nanviz.web.inside.visit import Visit

def pause():
    if can_run_sync():
        run_sync(asyncio.sleep(0.01))

lambda opening, post: Visit(opening, post, pause)
`;

onmessage = async ({ data: { files, opening } }) => {
  onmessage = null;
  try {
    const pyodide = await startPyodide(files);
    const visit = pyodide.runPython(START)(opening, (message) => postMessage(message));
    onmessage = ({ data }) => visit.receive(data);
    await visit.run();
    stop(new Error("the app ended"));
  } catch (error) {
    stop(error);
  }
};

// This is all that is heard of a fault that kills Python itself, such as running out of stack.
onunhandledrejection = ({ reason }) => reason?.pyodide_fatal_error && stop(reason);

function stop(error) {
  console.error(error);
  const reason = String(error.message).trim().split("\n").at(-1);
  postMessage(JSON.stringify({ kind: "stopped", reason }));
}

async function startPyodide(files) {
  const inflate = (name, type = "") => {
    const stream = new Response(files[name]).body.pipeThrough(new DecompressionStream("gzip"));
    return new Response(stream, { headers: { "Content-Type": type } });
  };
  // This worker has a data: address, and WebKit lets it neither import nor read a blob.
  const importFile = async (name) =>
    import(`data:text/javascript,${encodeURIComponent(await inflate(name).text())}`);
  self.fetch = async (address) => inflate(String(address).slice(ROOT.length), "application/wasm");

  const packages = inflate("packages.tar").arrayBuffer();
  const [loader, module] = await Promise.all(["pyodide.mjs", "pyodide.asm.mjs"].map(importFile));
  return loader.loadPyodide({
    indexURL: ROOT,
    packageBaseUrl: ROOT,
    createPyodideModule: module.default,
    lockFileContents: await inflate("pyodide-lock.json").json(),
    env: { TERM: "xterm-256color", COLORTERM: "truecolor" },
    async fsInit(fileSystem, { sitePackages }) {
      untar(new Uint8Array(await packages), fileSystem, sitePackages);
      fileSystem.mkdir(FOLDER);
      fileSystem.chdir(FOLDER);
    },
  });
}

/** Each file in a tar is a block that gives its name and size, then its bytes in whole blocks. */
function untar(tar, fileSystem, folder) {
  const decoder = new TextDecoder();
  let at = 0;
  const field = (start, length) =>
    decoder.decode(tar.subarray(at + start, at + start + length)).split("\0")[0];
  while (field(0, 100) !== "") {
    const path = [folder, field(345, 155), field(0, 100)].filter(Boolean).join("/");
    const size = parseInt(field(124, 12), 8);
    at += TAR_BLOCK;
    fileSystem.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    fileSystem.writeFile(path, tar.subarray(at, at + size), { canOwn: true });
    at += Math.ceil(size / TAR_BLOCK) * TAR_BLOCK;
  }
}
