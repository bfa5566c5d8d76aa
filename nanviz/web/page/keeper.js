// Decides which work the tab shows, and passes its changes between Python and the storage.
//
// The rule: a line that was entered is never lost unless the student says so. So nothing here
// writes a whole session. Python names the records that it adds or removes, and is told of those
// that other tabs do. The theme, the type size and the place in a lesson have keys of their own.

import { hideBanner, showBanner } from "page/banners";
import { fromFragment } from "page/link";
import { canStore, isAllWritten, read, write } from "page/storage";
import * as works from "page/work";

const { OWN, placeIn } = works;
const NO_LESSON = placeIn({});

export class Keeper {
  /** The work that the tab shows. */
  id = OWN;
  /** Whether Python is running the work's stored lines. */
  isLoading = false;
  /** Whether Python was given none of them, since they had stopped it. */
  isLeftOut = false;
  #place = NO_LESSON;
  /** The work's records, as far as Python has been told them or has told of them. */
  #known = {};
  #send;

  constructor(send) {
    this.#send = send;
    if (!canStore) {
      showBanner("storage", "This browser refuses storage here, so nothing is kept. Use Save.");
    }
    // The history has an entry for each tab and each frame, and a reload keeps it.
    const old = works.takeOverOldWork();
    this.#turnTo(history.state ?? old ?? read("view"));
    for (const type of ["storage", "pageshow"]) addEventListener(type, () => this.#passOnNews());
    addEventListener("popstate", ({ state }) => state && this.show(state.id, state.place));
    addEventListener("hashchange", async () => {
      const view = await this.#followLink();
      if (view) this.show(view.id, view.place);
    });
  }

  async start() {
    const view = await this.#followLink();
    if (view) this.#turnTo(view);
  }

  /** What Python needs in order to show the work. `isEmpty` leaves its records in the storage. */
  opening(isEmpty = false) {
    this.#known = works.recordsOf(this.id);
    [this.isLoading, this.isLeftOut] = [true, isEmpty];
    const [id, source] = [this.id, this.id === OWN ? "your work" : (this.#known.title ?? "")];
    if (isEmpty) return { id, source, records: {}, place: NO_LESSON };
    return { id, source, records: this.#known, place: this.#place };
  }

  show(id, place = NO_LESSON, { reload = false } = {}) {
    const before = this.id;
    this.#turnTo({ id, place });
    const isLoaded = this.id === before && !reload;
    this.#send({ kind: "show", ...(isLoaded ? { place } : this.opening()) });
    this.#passOnNews();
    this.#remember();
  }

  loaded(isWhole) {
    this.isLoading = false;
    if (isWhole && !this.isLeftOut) return hideBanner("partial");
    showBanner("partial", "Not all of this work was loaded. The rest is still kept.", {
      "Load it all": () => this.show(this.id, this.#place, { reload: true }),
      OK() {},
    });
  }

  keep(id, changes) {
    works.change(id, changes);
    for (const [key, text] of id === this.id ? Object.entries(changes) : []) {
      if (text === null) delete this.#known[key];
      else this.#known[key] = text;
    }
    this.#remember();
  }

  keepPlace(id, place) {
    if (id !== this.id) return;
    this.#place = place;
    this.#remember();
  }

  /** Each is kept as a work of its own, and the last is shown. */
  openTranscripts(transcripts, place) {
    const add = ([name, session]) => works.addWork(name, { session, files: {} });
    const ids = Object.entries(transcripts).map(add);
    const files = Object.entries(this.#known).filter(([key]) => key.startsWith("file/"));
    if (ids.length === 0) return;
    works.addMissing(ids.at(-1), Object.fromEntries(files));
    this.show(ids.at(-1), place);
  }

  remove(id) {
    works.removeWork(id);
    if (id === OWN) write("history", null);
    if (id === this.id) this.show(OWN, NO_LESSON, { reload: true });
  }

  async #followLink() {
    if (!location.hash || history.state) return null;
    try {
      const linked = await fromFragment(location.hash);
      hideBanner("link");
      // A link to a lesson brings no lines, so the visitor's stay behind it.
      const hasContent = linked.session !== "" || Object.keys(linked.files).length > 0;
      const id = hasContent ? works.addWork("A shared link", linked) : OWN;
      return { id, place: placeIn(linked) };
    } catch (error) {
      showBanner("link", `This link was not opened: ${error.message}.`);
      return null;
    }
  }

  #turnTo(view) {
    const exists = works.listWorks().includes(view?.id);
    [this.id, this.#place] = exists ? [view.id, view.place] : [OWN, NO_LESSON];
    if (this.id === OWN) return hideBanner("aside");
    const title = works.recordsOf(this.id).title ?? "Another work";
    showBanner("aside", `${title}: this is kept under My work, apart from your own lines.`, {
      "Back to my work": () => this.show(OWN),
      OK() {},
    });
  }

  #passOnNews() {
    const [before, now] = [this.#known, works.recordsOf(this.id)];
    const keys = Object.keys({ ...before, ...now }).filter((key) => before[key] !== now[key]);
    if (keys.length === 0) return;
    this.#known = now;
    const changes = Object.fromEntries(keys.map((key) => [key, now[key] ?? null]));
    this.#send({ kind: "news", id: this.id, changes });
  }

  #remember() {
    const view = { id: this.id, place: this.#place };
    write("view", view);
    try {
      // A link stays in the address for as long as it is the only copy of what it holds.
      if (isAllWritten()) history.replaceState(view, "", location.href.split("#")[0]);
    } catch {
      // Safari limits how often this may be done. A reload then falls back on the stored view.
    }
    if (isAllWritten()) hideBanner("full");
    else if (canStore) showBanner("full", "The browser has no room to keep this work. Use Save.");
  }
}
