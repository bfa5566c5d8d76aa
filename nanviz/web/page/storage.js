// The browser's storage, which may be refused or full. Each site on a host has its own keys.

const prefix = `nanviz:${location.pathname.replace(/index\.html?$/, "")}:`;

/** What could not be written. This page still sees it, and tries it again at each write. */
const unwritten = new Map();

export const isAllWritten = () => unwritten.size === 0;

/** Null if nothing is there, or nothing that can be read. */
export function read(key, shelf = "localStorage") {
  if (unwritten.has(key)) return unwritten.get(key);
  try {
    return JSON.parse(window[shelf].getItem(prefix + key));
  } catch {
    return null;
  }
}

/** Every text whose key starts this way, by the rest of its key. */
export function readAll(start) {
  const keys = [...storedKeys(), ...unwritten.keys()].filter((key) => key.startsWith(start));
  const found = keys.map((key) => [key.slice(start.length), read(key)]);
  return Object.fromEntries(found.filter(([, text]) => typeof text === "string"));
}

/** Null removes the key. */
export function write(key, value) {
  unwritten.delete(key);
  const waiting = [[key, value], ...unwritten];
  unwritten.clear();
  for (const [eachKey, eachValue] of waiting) {
    if (!tryToWrite(eachKey, eachValue)) unwritten.set(eachKey, eachValue);
  }
}

export function tryToWrite(key, value, shelf = "localStorage") {
  try {
    if (value === null) window[shelf].removeItem(prefix + key);
    else window[shelf].setItem(prefix + key, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

/** Storage that is full still lets a key be removed, and storage that is refused does not. */
export const canStore = tryToWrite("probe", null);

function storedKeys() {
  const keys = canStore ? Object.keys(localStorage) : [];
  return keys.filter((key) => key.startsWith(prefix)).map((key) => key.slice(prefix.length));
}
