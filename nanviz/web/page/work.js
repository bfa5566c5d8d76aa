// The works that are stored here: the visitor's own, and one for each link or transcript that they
// have opened. A work is a set of texts under `work/ID/`, which inside/work.py describes.

import { site } from "page/site";
import { isAllWritten, read, readAll, tryToWrite, write } from "page/storage";

export const OWN = "own";
const FIRST_LINES = "lines/0";

/** The site's own transcript is stored only with a visitor's first change, so it can be corrected. */
export function recordsOf(id) {
  const stored = readAll(`work/${id}/`);
  const isFirstVisit = id === OWN && site.session !== "" && Object.keys(stored).length === 0;
  return isFirstVisit ? { [FIRST_LINES]: site.session } : stored;
}

/** Only the records that are named are touched. Null removes one. */
export function change(id, changes) {
  const isNew = id === OWN && read(`work/${OWN}/title`) === null;
  const all = isNew ? { ...recordsOf(OWN), title: "Your own work", ...changes } : changes;
  for (const [key, text] of Object.entries(all)) write(`work/${id}/${key}`, text);
}

export function listWorks() {
  const ids = Object.keys(readAll("work/")).map((key) => key.split("/")[0]);
  return [...new Set([OWN, ...ids])];
}

export function removeWork(id) {
  for (const key of Object.keys(readAll(`work/${id}/`))) write(`work/${id}/${key}`, null);
}

/** To open the same thing again leads to the same work, with whatever has been added to it. */
export function addWork(title, { session, files }) {
  const id = fingerprint(JSON.stringify([session, files]));
  change(id, { title });
  addMissing(id, { [FIRST_LINES]: session, ...fileRecords(files) });
  return id;
}

/** What is there already may have been edited, so it stays. */
export function addMissing(id, records) {
  change(id, { ...records, ...recordsOf(id) });
}

/** Earlier releases had one record for the visitor's own work, and one for a tab's. */
export function takeOverOldWork() {
  let view = null;
  for (const shelf of ["localStorage", "sessionStorage"]) {
    const old = read("work", shelf);
    if (old?.format !== 1 || typeof old.session !== "string") continue;
    const isOwn = shelf === "localStorage";
    const isCopyOfOwn = Object.values(recordsOf(OWN)).includes(old.session) && !old.whyAside;
    if (isOwn) {
      const key = `${FIRST_LINES}-${fingerprint(old.session)}`;
      change(OWN, { [FIRST_LINES]: null, [key]: old.session, ...fileRecords(old.files) });
    }
    const id = isOwn || isCopyOfOwn ? OWN : addWork("An earlier visit", old);
    view = { id, place: placeIn(old) };
    if (isAllWritten()) tryToWrite("work", null, shelf);
  }
  return view;
}

export function placeIn({ lesson = "", step = 1, part = 1, files = {} }) {
  return { lesson, step, part, isOwn: Object.hasOwn(files, lesson) };
}

function fileRecords(files = {}) {
  return Object.fromEntries(Object.entries(files).map(([name, text]) => [`file/${name}`, text]));
}

/** FNV-1a, in 64 bits. The browser's own hashes are not there for a site on plain http. */
function fingerprint(text) {
  let hash = 0xcbf29ce484222325n;
  for (const byte of new TextEncoder().encode(text)) {
    hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
  }
  return hash.toString(36);
}
