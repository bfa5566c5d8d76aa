// Runs before anything else has loaded: it keeps the first keys, and says if loading fails.

window.earlyKeys = [];

/** Until the app can, show what is being typed. */
window.echoKeys = (keys) => {
  const typed = document.getElementById("typed");
  if (keys === "\x7f") typed.textContent = typed.textContent.slice(0, -1);
  else if (!keys.startsWith("\x1b")) typed.textContent += keys.replaceAll("\r", " ⏎ ");
};

window.keepEarlyKey = (event) => {
  const key = { Enter: "\r", Backspace: "\x7f" }[event.key] ?? event.key;
  const isShortcut = event.metaKey || (event.ctrlKey && !event.altKey); // AltGr is ctrl+alt.
  if (event.target === document.body && [...key].length === 1 && !isShortcut) {
    window.earlyKeys.push(key);
    window.echoKeys(key);
    event.preventDefault();
  }
};
addEventListener("keydown", window.keepEarlyKey);

window.cannotStart = (error) => {
  const isFolder = document.querySelector("[type=importmap]").text.includes('"./');
  const status = document.getElementById("status");
  status.className = "error";
  status.textContent = isFolder && location.protocol === "file:"
    ? "This folder needs a web server. To open nanviz from disk, build it with -o nanviz.html."
    : `nanviz could not start (${error.message}). Reload the page, or try a newer browser.`;
  document.getElementById("opening").hidden = false;
};
