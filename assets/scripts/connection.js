/** Asking the server, one request at a time and always for the latest position. */

const RETRY = 700; // milliseconds
const QUIET_FAILURES = 4; // before a message: a handle is unknown for a moment whenever the page replaces it
const LOST = "The connection to the server is lost. This will go on as soon as it is back.";

/** @param {number} milliseconds */
function pause(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/**
 * A question, and what to do with its answer. An answer that is not finished is asked for again.
 * @template {{finished: boolean}} Answer
 * @typedef {{handle: string, question: object, id?: string, take: (answer: Answer) => void}} Query
 */

/**
 * Keeps the page in step with the server. As answers come in order, a stale one never covers a newer one.
 * @param {"frame" | "extra" | "queued"} lane Frames are answered before extras; a queued query waits for a worker.
 * @param {() => Query<any> | null} wanted What is to be asked now. Queries of one id need the same answer.
 * @param {(message: string) => void} notify Gets what went wrong or is waited for, and "" when all is well again.
 * @param {() => void} rerun Makes the page run, for a new handle. A restarted server does not do so by itself.
 */
export function requester(lane, wanted, notify, rerun) {
  let [busy, done, expiries] = [false, "", 0];
  /** @param {Query<any>} query */
  const identity = (query) => query.handle + (query.id ?? JSON.stringify(query.question));

  /**
   * @param {Query<any>} query
   * @returns {Promise<boolean>} Whether the server was reached, and had time.
   */
  async function ask(query) {
    const address = new URL(`live/${lane}/${query.handle}`, document.baseURI);
    const reply = await fetch(address, { method: "POST", body: JSON.stringify(query.question) })
      .then(async (response) => ({ status: response.status, body: await response.json() }))
      .catch(() => null);
    if (wanted()?.handle !== query.handle) return true; // the view has changed meanwhile
    // 410: the handle has expired. Reruns grow rarer, since each would cut short one that is still reading its data.
    expiries = reply?.status === 410 ? expiries + 1 : 0;
    if (expiries > 2 && Number.isInteger(Math.log2(expiries))) rerun();
    if (!reply || [410, 429].includes(reply.status)) return false;
    const message = reply.body.error ?? reply.body.waiting;
    notify(message ?? "");
    done = reply.body.error || reply.body.finished ? identity(query) : "";
    if (!message) query.take(reply.body);
    return true;
  }

  return {
    /** Whether the page shows the finished answer to what is wanted. */
    get settled() {
      const query = wanted();
      return query === null || identity(query) === done;
    },
    /** Ask until that is so. */
    async wake() {
      if (busy) return;
      busy = true;
      try {
        for (let query, failures = 0; (query = wanted()) && identity(query) !== done;) {
          failures = (await ask(query)) ? 0 : failures + 1;
          if (failures > QUIET_FAILURES) notify(LOST);
          if (failures) {
            done = ""; // so that the message is taken back, even if the slider returns
            await pause(RETRY / (failures > QUIET_FAILURES ? 1 : 3));
          }
        }
      } finally {
        busy = false;
      }
    },
  };
}
