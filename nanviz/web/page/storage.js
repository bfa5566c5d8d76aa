// The browser's storage, which may be refused or full. Each site on a host has its own keys.

const prefix = `nanviz:${location.pathname.replace(/index\.html$/, "")}:`;

function shelf(name) {
  return {
    /** Null if nothing is there, or nothing that can be read. */
    read(key) {
      try {
        return JSON.parse(window[name].getItem(prefix + key));
      } catch {
        return null;
      }
    },
    /** Says whether it worked. Writing null removes the key. */
    write(key, value) {
      try {
        if (value === null) window[name].removeItem(prefix + key);
        else window[name].setItem(prefix + key, JSON.stringify(value));
        return true;
      } catch {
        return false;
      }
    },
  };
}

export const lasting = shelf("localStorage");
export const thisTab = shelf("sessionStorage");
export const canStore = () => lasting.write("probe", true) && lasting.write("probe", null);
