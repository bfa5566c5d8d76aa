// The worker that runs Python, seen from the page. Input waits here whenever Python is not free.

import { byId, site } from "page/site";

const QUICK_JOB_MS = 200;
// How long a job has to notice that it was cancelled. Without WebAssembly's promise integration
// it never will, since Python cannot pause to read a message.
const CANCEL_MS = "Suspending" in WebAssembly ? 3000 : 0;

/** The worker's files, still compressed. They are kept, in case Python has to start again. */
export async function fetchPython(onProgress) {
  let received = 0;
  const fetchOne = async ([name, address]) => {
    const response = await fetch(address);
    if (!response.ok) throw new Error(`${address} is missing`);
    const counter = new TransformStream({
      transform(chunk, output) {
        onProgress((received += chunk.length) / site.pythonBytes);
        output.enqueue(chunk);
      },
    });
    return [name, await new Response(response.body.pipeThrough(counter)).arrayBuffer()];
  };
  return Object.fromEntries(await Promise.all(Object.entries(site.python).map(fetchOne)));
}

export class Python {
  isReady = false;
  /** Whether a job has gone on long enough to be shown, and so to be cancelled. */
  isSlow = false;
  #handlers;
  #worker = null;
  #waiting = [];
  #isWorking = false;
  #timer = null;

  /** `handlers` has a function for each kind of message, and `stuck` for a job that won't stop. */
  constructor(handlers) {
    this.#handlers = handlers;
  }

  start(files, opening) {
    this.#worker?.terminate();
    this.isReady = false;
    this.#setWorking(false);
    this.#worker = new Worker(site.worker, { type: "module" });
    this.#worker.onmessage = ({ data }) => this.#receive(JSON.parse(data));
    this.#worker.onerror = ({ message }) => this.#receive({ kind: "stopped", reason: message });
    this.#worker.postMessage({ files, opening: JSON.stringify(opening) });
  }

  send(message) {
    this.#waiting.push(message);
    this.#flush();
  }

  get hasLinesInHand() {
    return this.isSlow || this.#waiting.some(({ keys }) => keys?.includes("\r"));
  }

  /** Stop the slow job, and drop the keys that wait for it. */
  cancel() {
    this.#waiting = this.#waiting.filter(({ kind }) => !["keys", "button"].includes(kind));
    this.#worker.postMessage(JSON.stringify({ kind: "cancel" }));
    this.#timer ??= setTimeout(this.#handlers.stuck, CANCEL_MS);
  }

  #receive(message) {
    const { kind } = message;
    if (kind === "ready") this.isReady = true;
    if (kind === "stopped") this.#worker.terminate();
    if (kind === "started" || kind === "finished") this.#setWorking(kind === "started");
    if (kind === "progress") byId("working").querySelector("progress").value = message.fraction;
    this.#handlers[kind]?.(message);
    this.#flush();
  }

  #flush() {
    if (!this.isReady || this.#isWorking) return;
    for (const message of this.#waiting.splice(0)) {
      this.#worker.postMessage(JSON.stringify(message));
    }
  }

  #setWorking(isWorking) {
    const showSlow = (isSlow) => {
      this.#timer = null;
      this.isSlow = isSlow;
      byId("working").hidden = !isSlow;
    };
    clearTimeout(this.#timer);
    showSlow(false);
    byId("working").querySelector("progress").removeAttribute("value");
    this.#isWorking = isWorking;
    if (isWorking) this.#timer = setTimeout(showSlow, QUICK_JOB_MS, true);
  }
}
