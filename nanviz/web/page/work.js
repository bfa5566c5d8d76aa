// The shape of a visitor's work, as in inside/work.py. Links and storage both hold it.

export const WORK_FORMAT = 1;
export const NO_WORK = { session: "", files: {}, lesson: "", step: 1, part: 1 };

const isText = (value) => typeof value === "string";
const isCount = (value) => Number.isSafeInteger(value) && value >= 1;

/** A copy with these five fields and nothing else, so that Python sees no shape but this one. */
export function checkedWork(data) {
  const { session, files, lesson, step, part } = { ...NO_WORK, ...data };
  const areFiles = files?.constructor === Object && Object.values(files).every(isText);
  if (!areFiles || ![session, lesson].every(isText) || ![step, part].every(isCount)) {
    throw new Error("it is damaged");
  }
  const cleanFiles = Object.entries(files).map((nameAndText) => nameAndText.map(asRead));
  return { session: asRead(session), files: Object.fromEntries(cleanFiles), lesson, step, part };
}

/** As nanviz reads a file: whole characters, no byte order mark, and one kind of line end. */
export const asRead = (text) =>
  text.toWellFormed().replace(/^\ufeff/, "").replace(/\r\n?/g, "\n");

/** Whether there is more to it than a place in a lesson. */
export const hasContent = (work) => work.session !== "" || Object.keys(work.files).length > 0;
