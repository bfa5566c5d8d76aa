// Decides which work the page opens with, and keeps it as it changes.
//
// A tab keeps what it shows, for a reload. The visitor's own work is also kept for the next visit,
// and nothing replaces that unasked: while the tab shows something else, it is set aside.

import { hideBanner, showBanner } from "page/banners";
import { fromFragment, isLink } from "page/link";
import { site } from "page/site";
import { canStore, lasting, thisTab } from "page/storage";
import { NO_WORK, WORK_FORMAT, checkedWork, hasContent } from "page/work";

const REASONS = {
  link: "This came from a link. Your own work is safe.",
  file: "This came from a file. Your own work is safe.",
  partial: "Not all of your saved work was loaded. The saved copy is safe.",
  unreadable: "This site cannot read the work that is saved here. The saved copy is safe.",
};
const FIRST_VISIT = { ...NO_WORK, session: site.session };

export class Keeper {
  /** What the tab shows. */
  work = FIRST_VISIT;
  /** What to call it in an error message. */
  source = "saved work";
  #own = FIRST_VISIT;
  #whyAside = null;
  #restart;
  // Asked once, since storage that has filled up since would give the same answer as a refusal.
  #canStore = canStore();

  /** `restart` runs the app again, on whatever `work` then is. */
  constructor(restart) {
    this.#restart = restart;
    if (!this.#canStore) {
      showBanner("storage", "This browser refuses storage here, so nothing is kept. Use Save.");
    }
    const [saved, inTab] = [lasting.read("work"), thisTab.read("work")];
    this.#own = readable(saved) ?? FIRST_VISIT;
    this.work = readable(inTab) ?? this.#own;
    if (Object.hasOwn(REASONS, inTab?.whyAside)) this.#setAside(inTab.whyAside);
    else if (saved !== null && !readable(saved)) this.#setAside("unreadable");
  }

  /** Take up the link in the address, if there is one. Says whether `work` has changed. */
  async followLink() {
    const fragment = location.hash;
    if (!isLink(fragment)) return false;
    try {
      const linked = await fromFragment(fragment);
      const { session, files } = this.work;
      // A link to a lesson brings no lines, so the visitor's own stay behind it.
      this.work = hasContent(linked) ? linked : { ...linked, session, files };
      if (hasContent(linked)) {
        this.source = "link";
        // Its files could hide the site's own on every later visit, so those always need consent.
        if (this.#hasOwnWork() || Object.keys(linked.files).length > 0) this.#setAside("link");
      }
    } catch (error) {
      showBanner("link", `This link was not opened: ${error.message}.`);
      return false;
    }
    hideBanner("link");
    return true;
  }

  /** The app has started. `isWhole` is false if that was cancelled, or some lines were refused. */
  loaded(work, isWhole) {
    if (!isWhole && !this.#whyAside && this.#hasOwnWork()) this.#setAside("partial");
    const cameByLink = isLink(location.hash);
    this.source = "saved work";
    this.work = work;
    // Once the tab has the link's work, a reload should bring back that and what was added to it.
    if (cameByLink && this.keep(work)) history.replaceState(null, "", location.href.split("#")[0]);
  }

  /** A transcript is about to take the session's place. */
  replacing() {
    if (this.#hasOwnWork()) this.#setAside("file");
  }

  /** Says whether a reload would bring it back. */
  keep(work) {
    this.work = work;
    const record = { format: WORK_FORMAT, ...work };
    if (!this.#whyAside) this.#own = work;
    const isInTab = thisTab.write("work", { ...record, whyAside: this.#whyAside });
    if (isInTab && (this.#whyAside || lasting.write("work", record))) {
      hideBanner("full");
      return true;
    }
    if (this.#canStore) showBanner("full", "The browser has no room to keep this work. Use Save.");
    return false;
  }

  /** Loading the work was stopped, or stopped Python, so go on without it. */
  abandon() {
    if (!this.#whyAside && this.#hasOwnWork()) this.#setAside("partial");
    this.work = NO_WORK;
  }

  forget() {
    for (const key of ["work", "history"]) lasting.write(key, null);
    this.#returnTo(FIRST_VISIT);
  }

  #hasOwnWork() {
    // Another tab may have saved some since this one opened.
    const own = readable(lasting.read("work")) ?? this.#own;
    return hasContent({ ...own, session: own.session === site.session ? "" : own.session });
  }

  #setAside(why) {
    if (this.#whyAside === "unreadable") return;
    this.#whyAside = why;
    const choices = {
      "Keep this instead": () => {
        this.#whyAside = null;
        this.keep(this.work);
      },
    };
    if (why !== "unreadable") {
      choices["Back to my work"] = () => this.#returnTo(readable(lasting.read("work")) ?? this.#own);
    }
    showBanner("aside", REASONS[why], choices);
  }

  #returnTo(work) {
    hideBanner("aside");
    thisTab.write("work", null);
    this.#whyAside = null;
    this.work = this.#own = work;
    this.#restart();
  }
}

function readable(record) {
  try {
    return record?.format === WORK_FORMAT ? checkedWork(record) : null;
  } catch {
    return null;
  }
}
