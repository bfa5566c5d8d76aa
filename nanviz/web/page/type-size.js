// Sizes the type so that 80 by 24 always fits, and fills whatever room is left with more cells.

import { FitAddon } from "page/xterm-fit";
import { byId } from "page/site";
import { read, write } from "page/storage";
import { terminal } from "page/terminal";

const [COLUMNS, ROWS] = [80, 24];
const [SMALLEST, USUAL] = [4, 16];
const [FINE_STEP, BUTTON_STEP] = [0.25, 2];
// No monospaced cell is smaller than this, in ems, so the search for a size can start from here.
const NARROWEST_CELL = { width: 0.54, height: 1.1 };

const fitter = new FitAddon();
terminal.loadAddon(fitter);

let wanted = Number(read("type-size")) || USUAL;
let isProjecting = read("projector") === true;

function fit() {
  const { clientWidth: width, clientHeight: height } = byId("terminal");
  if (width === 0 || height === 0) return; // The page is in a frame that is hidden just now.
  const largest = Math.min(
    width / COLUMNS / NARROWEST_CELL.width,
    height / ROWS / NARROWEST_CELL.height,
    isProjecting ? Infinity : wanted,
  );
  let size = Math.max(SMALLEST, Math.floor(largest / FINE_STEP) * FINE_STEP);
  let cells = cellsAt(size);
  while (size > SMALLEST && (cells.cols < COLUMNS || cells.rows < ROWS)) {
    size -= FINE_STEP;
    cells = cellsAt(size);
  }
  terminal.resize(Math.max(COLUMNS, cells.cols), Math.max(ROWS, cells.rows));
  byId("projector").setAttribute("aria-pressed", isProjecting);
  byId("larger").disabled = isProjecting || size < wanted;
  byId("smaller").disabled = size <= SMALLEST;
}

function cellsAt(size) {
  terminal.options.fontSize = size;
  return fitter.proposeDimensions() ?? { cols: COLUMNS, rows: ROWS };
}

function project(on) {
  isProjecting = on;
  write("projector", on);
  fit();
}

function grow(by) {
  wanted = Math.max(SMALLEST, terminal.options.fontSize + by);
  write("type-size", wanted);
  project(false);
}

export function startFitting() {
  fit();
  new ResizeObserver(fit).observe(byId("terminal"));
  byId("smaller").onclick = () => grow(-BUTTON_STEP);
  byId("larger").onclick = () => grow(BUTTON_STEP);
  byId("projector").onclick = () => project(!isProjecting);
}
