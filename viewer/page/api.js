/** A request that takes longer has failed, in milliseconds. */
const TIMEOUT = 5000;
export const RETRY_MILLISECONDS = 500;
/** The header that says what the server is about, and its status for a page about something else. */
const SUBJECT = "rabona-subject";
const GONE = 410;
/** @type {string | null} That of the first answer. */
let subject = null;
let isGone = false;

/** @returns {string | null} The file or game that this page is about, as a short code. */
export function currentSubject() {
  return subject;
}

/** @returns {boolean} Whether the last answer came from a command for another file or game. */
export function isReplaced() {
  return isGone;
}

/** The server has answered, and has refused. The message is its reason. */
export class Refusal extends Error {
  /**
   * @param {number} status
   * @param {string} reason
   */
  constructor(status, reason) {
    super(reason || `status ${status}`);
    this.status = status;
  }
}

/**
 * Asks our server. The page's query goes along, as it names the game of a series.
 * @param {string} path
 * @param {{body?: object, timeout?: number}} [options] A body makes it a POST. A timeout of 0 is none.
 * @returns {Promise<Response>}
 */
export async function request(path, { body, timeout = TIMEOUT } = {}) {
  const response = await fetch(`api/${path}${location.search}`, {
    signal: timeout ? AbortSignal.timeout(timeout) : null,
    headers: { ...(subject && { [SUBJECT]: subject }), ...(body && { "content-type": "application/json" }) },
    ...(body && { method: "POST", body: JSON.stringify(body) }),
  });
  subject ??= response.headers.get(SUBJECT);
  isGone = response.status === GONE;
  if (!response.ok) throw new Refusal(response.status, await response.text());
  return response;
}

/**
 * @template T
 * @param {string} path
 * @param {{body?: object, timeout?: number}} [options]
 * @returns {Promise<T>}
 */
export async function ask(path, options) {
  return (await request(path, options)).json();
}

/**
 * Asks until there is an answer, however long the server works on it.
 * @template T
 * @param {string} path
 * @param {(reason: string) => void} [onFailure]
 * @returns {Promise<T>}
 */
export async function insist(path, onFailure) {
  for (;;) {
    try {
      return await ask(path, { timeout: 0 });
    } catch (error) {
      onFailure?.(reasonOf(error));
      await sleep(RETRY_MILLISECONDS);
    }
  }
}

/**
 * @param {unknown} error
 * @returns {string}
 */
export function reasonOf(error) {
  return error instanceof Refusal ? error.message : "No connection to Rabona";
}

/**
 * @param {number} milliseconds
 * @returns {Promise<void>}
 */
export function sleep(milliseconds) {
  return new Promise((resume) => setTimeout(resume, milliseconds));
}
