// Work as a link. It is all in the fragment, which a browser never sends to a server:
//
//     #v=1&lesson=boxing&step=3&part=2&data=...
//
// It needs only `lesson` or `data`. That is {"session": ..., "files": ...} as JSON, compressed by
// zlib, in the URL-safe form of base64. Links outlive releases, so a change needs a new `v`.
// The session is a transcript, and so says which format of the language it is in.

const VERSION = "1";
const LONGEST_LINK = 64_000;
const MOST_BYTES = 1_000_000;
const MOST_FILES = 50;

export async function toFragment(work) {
  const fields = new URLSearchParams({ v: VERSION });
  if (work.lesson) {
    fields.set("lesson", work.lesson);
    fields.set("step", work.step);
    if (work.part > 1) fields.set("part", work.part);
  }
  if (Object.keys(work.files).length > 0 || work.session !== "" || !work.lesson) {
    const json = new Blob([JSON.stringify({ session: work.session, files: work.files })]);
    if (json.size > MOST_BYTES) throw tooLarge();
    const packed = json.stream().pipeThrough(new CompressionStream("deflate"));
    fields.set("data", toBase64(new Uint8Array(await new Response(packed).arrayBuffer())));
  }
  const fragment = `#${fields}`;
  if (fragment.length > LONGEST_LINK || Object.keys(work.files).length > MOST_FILES) {
    throw tooLarge();
  }
  return fragment;
}

export async function fromFragment(fragment) {
  if (fragment.length > LONGEST_LINK) throw tooLarge();
  const { v = VERSION, lesson = "", step = 1, part = 1, data, ...others } = fieldsOf(fragment);
  if (Number(v) > Number(VERSION)) {
    throw new Error("it was made by a newer nanviz than this site has");
  }
  const [unknown] = Object.keys(others);
  if (unknown) throw new Error(`${unknown.slice(0, 20)} is not one of v, lesson, step, part, data`);
  if (v !== VERSION || (!lesson && data === undefined)) throw damaged();
  const content = data === undefined ? {} : await unpack(data);
  const work = checkedWork({ ...content, lesson, step: Number(step), part: Number(part) });
  if (Object.keys(work.files).length > MOST_FILES) throw tooLarge();
  return work;
}

/** A copy with these five fields and nothing else, so that Python sees no shape but this one. */
function checkedWork({ session = "", files = {}, lesson, step, part }) {
  const isText = (value) => typeof value === "string";
  const isCount = (value) => Number.isSafeInteger(value) && value >= 1;
  const areFiles = files?.constructor === Object && Object.values(files).every(isText);
  if (!areFiles || !isText(session)) throw damaged();
  if (!isCount(step) || !isCount(part)) throw new Error("a step or a part is a number, from 1");
  const cleanFiles = Object.entries(files).map((nameAndText) => nameAndText.map(asRead));
  return { session: asRead(session), files: Object.fromEntries(cleanFiles), lesson, step, part };
}

/** As nanviz reads a file: whole characters, no byte order mark, and one kind of line end. */
export const asRead = (text) =>
  new TextDecoder().decode(new TextEncoder().encode(text)).replace(/\r\n?/g, "\n");

/** A link may have been typed, or copied from HTML with its `&amp;` still in it. */
function fieldsOf(fragment) {
  const fields = [...new URLSearchParams(fragment.slice(1).replaceAll("&amp;", "&"))];
  return Object.fromEntries(fields.map(([name, value]) => [name.toLowerCase(), value.trim()]));
}

/** Stops at the limit, since a short link can inflate a thousandfold. */
async function unpack(data) {
  let size = 0;
  const limit = new TransformStream({
    transform(chunk, output) {
      size += chunk.length;
      if (size > MOST_BYTES) throw tooLarge();
      output.enqueue(chunk);
    },
  });
  try {
    const inflated = new Blob([fromBase64(data)])
      .stream()
      .pipeThrough(new DecompressionStream("deflate"));
    const content = await new Response(inflated.pipeThrough(limit)).json();
    if (content.constructor !== Object) throw damaged();
    return content;
  } catch {
    throw size > MOST_BYTES ? tooLarge() : damaged();
  }
}

const damaged = () => new Error("it is damaged, or was cut short");
const tooLarge = () => new Error("it holds more than a link may");

function toBase64(bytes) {
  const text = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return text.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

function fromBase64(text) {
  const characters = atob(text.replaceAll("-", "+").replaceAll("_", "/"));
  return Uint8Array.from(characters, (character) => character.charCodeAt(0));
}
