// The requests of one table. A request that fails or hangs is sent again.

const PATIENCE_MS = 10_000;
const RETRY_MS = 3000;

const pause = (ms) => new Promise((done) => setTimeout(done, ms));

/** The answer's status and body, or null if it is worth asking again. */
async function attempt(url, options, patience) {
  const request = new AbortController();
  const timer = setTimeout(() => request.abort(), patience);
  try {
    const response = await fetch(url, { ...options, signal: request.signal });
    const { status } = response;
    return status >= 500 || status === 429 ? null : { status, body: await response.json() };
  } catch {
    return null;
  } finally {
    clearTimeout(timer);
  }
}

export class Connection {
  /** `failed` is called each time that there is no answer. */
  constructor(tableUrl, failed) {
    Object.assign(this, { tableUrl, failed });
  }

  look(since) {
    return this.ask(`?since=${since}`, {});
  }

  /** A move names its turn, and the server refuses it in any other. So it is never made twice. */
  move(turn, move, since) {
    const body = JSON.stringify({ turn, move });
    return this.ask(`/moves?since=${since}`, { method: "POST", headers: { "Content-Type": "application/json" }, body });
  }

  /** Null if there is a newer request, so that a late answer cannot bring back an older state. */
  async ask(path, options) {
    const ticket = (this.ticket = {});
    for (let tries = 1; ticket === this.ticket; tries++) {
      const answer = await attempt(this.tableUrl + path, options, PATIENCE_MS * Math.min(tries, 3));
      if (ticket !== this.ticket) break;
      if (answer) return answer;
      this.failed();
      await pause(RETRY_MS);
    }
    return null;
  }
}
