/** Asking the server, one request at a time and always for the latest position. */

const RETRY = 700; // milliseconds
const QUIET_FAILURES = 4; // a view lapses for a moment whenever the page changes it
const LOST = "The connection to the server is lost. This will go on as soon as it is back.";

/** @param {number} milliseconds */
function pause(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/**
 * A question, and what to do with its answer. An answer that is not finished is asked for again.
 * @template {{finished: boolean}} Answer
 * @typedef {{handle: string, question: object, id?: string, take: (answer: Answer) => void}} Errand
 */

/**
 * Keeps the page in step with the server. As answers come in order, a stale one never covers a newer one.
 * @param {"frame" | "extra" | "queued"} lane Extras give way to frames, and the queued wait for a worker.
 * @param {() => Errand<any> | null} wanted What is to be asked now. Errands of one id need the same answer.
 * @param {(message: string) => void} complain Gets what went wrong or is waited for, and "" when all is well again.
 * @param {() => void} renew Makes the page run, for a new handle. A restarted server does not do so by itself.
 */
export function asker(lane, wanted, complain, renew) {
  let [busy, done, lapses] = [false, "", 0];
  /** @param {Errand<any>} errand */
  const identity = (errand) => errand.handle + (errand.id ?? JSON.stringify(errand.question));

  /**
   * @param {Errand<any>} errand
   * @returns {Promise<boolean>} Whether the server was reached, and had time.
   */
  async function ask(errand) {
    const address = new URL(`live/${lane}/${errand.handle}`, document.baseURI);
    const reply = await fetch(address, { method: "POST", body: JSON.stringify(errand.question) })
      .then(async (response) => ({ status: response.status, body: await response.json() }))
      .catch(() => null);
    if (wanted()?.handle !== errand.handle) return true; // the view has changed meanwhile
    // Ever more rarely, since a new run would cut short one that is still reading its data.
    lapses = reply?.status === 410 ? lapses + 1 : 0;
    if (lapses > 2 && Number.isInteger(Math.log2(lapses))) renew();
    if (!reply || [410, 429].includes(reply.status)) return false;
    const message = reply.body.error ?? reply.body.waiting;
    complain(message ?? "");
    done = reply.body.error || reply.body.finished ? identity(errand) : "";
    if (!message) errand.take(reply.body);
    return true;
  }

  return {
    /** Whether the page shows the finished answer to what is wanted. */
    get settled() {
      const errand = wanted();
      return errand === null || identity(errand) === done;
    },
    /** Ask until that is so. */
    async wake() {
      if (busy) return;
      busy = true;
      try {
        for (let errand, failures = 0; (errand = wanted()) && identity(errand) !== done;) {
          failures = (await ask(errand)) ? 0 : failures + 1;
          if (failures > QUIET_FAILURES) complain(LOST);
          if (failures) {
            done = ""; // so that the complaint is taken back, even if the slider returns
            await pause(RETRY / (failures > QUIET_FAILURES ? 1 : 3));
          }
        }
      } finally {
        busy = false;
      }
    },
  };
}
