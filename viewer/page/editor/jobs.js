/** @import { EditHistory } from "./history.js" */
/** @import { Draft, Figures, Job } from "./types" */
import { ask, insist, reasonOf, request, sleep } from "../api.js";
import { create, element, explain, reveal } from "../dom.js";
import { playAlike } from "./compare.js";
import { OfferList } from "./offers.js";

const POLL_MILLISECONDS = 250;
/** Numbers in a report that say what was run, and are no results. */
const SETTINGS = ["type", "trials", "episodes", "seed"];

/** The buttons that try and tune the draft. The server runs the job, so it outlives a reload. */
export class JobPanel {
  /** @type {Job | null} The latest. */
  #job = null;
  /** @type {{job: Job | null, draft: Draft | null}} */
  #shown = { job: null, draft: null };
  #isFollowing = false;
  #history;
  #offers;
  #usualPosture;

  /**
   * @param {EditHistory} history
   * @param {string} usualPosture That of a draft which names none.
   */
  constructor(history, usualPosture) {
    this.#history = history;
    this.#offers = new OfferList(history);
    this.#usualPosture = usualPosture;
    for (const [button, kind, field] of [
      ["try", "eval", "trials"],
      ["tune", "tune", "generations"],
    ]) {
      const input = element(field, HTMLInputElement);
      input.required = true;
      element(button, HTMLElement).addEventListener("click", () => {
        const body = { kind, count: input.valueAsNumber, draft: history.fileDraft };
        if (input.reportValidity()) this.#follow(ask("jobs", { body }));
      });
    }
    element("stop", HTMLElement).addEventListener("click", () => request("jobs/stop", { body: {} }).catch(() => null));
    this.#follow(insist("jobs"));
  }

  /**
   * @param {Promise<Job[]>} first
   * @returns {Promise<void>}
   */
  async #follow(first) {
    try {
      this.#take(await first);
    } catch (error) {
      explain("job", reasonOf(error), "bad");
    }
    if (this.#isFollowing) return;
    this.#isFollowing = true;
    while (this.#job?.generation !== undefined) {
      await sleep(POLL_MILLISECONDS);
      this.#take(await insist("jobs"));
    }
    this.#isFollowing = false;
  }

  /** @param {Job[]} jobs */
  #take(jobs) {
    this.#job = jobs.at(-1) ?? null;
    for (const job of jobs) {
      if (job.tuned) this.#offers.add(job.id, `${job.count} generations: ${verdictOf(job)[0]}`, job.draft, job.tuned);
    }
  }

  show() {
    this.#offers.show();
    const [job, { draft }] = [this.#job, this.#history];
    if (job === this.#shown.job && draft === this.#shown.draft) return;
    this.#shown = { job, draft };
    const isRunning = job?.generation !== undefined;
    for (const id of ["try", "tune"]) element(id, HTMLButtonElement).disabled = isRunning;
    reveal("job-running", isRunning);
    const progress = element("progress", HTMLProgressElement);
    if (job?.generation) progress.value = job.generation / job.count;
    else progress.removeAttribute("value");
    element("stop", HTMLButtonElement).disabled = job?.isStopped ?? false;
    const [text, tone] = job ? describe(job) : ["", ""];
    const isStale =
      job && ![job.draft, job.tuned].some((known) => known && playAlike(known, draft, this.#usualPosture));
    explain("job", text + (isStale ? " You have changed the motion since." : ""), tone);
    showFigures(job);
  }
}

/**
 * @param {Job} job
 * @returns {[string, string]} A sentence and its tone.
 */
function describe(job) {
  const { kind, count, generation, isStopped, error, report } = job;
  if (error) return [`It has failed: ${error}.`, "bad"];
  if (generation !== undefined) {
    if (isStopped) return ["Stopping, and judging the best so far.", "hint"];
    return [kind === "tune" ? `Tuning: generation ${generation} of ${count}.` : "Trying.", "hint"];
  }
  if (!report) return ["Stopped before the first generation.", "hint"];
  if (kind === "eval") return [describeTrial(job, report), ""];
  const [verdict, tone] = verdictOf(job);
  return [`Tuned for ${count} generations. Verdict against your motion: ${verdict}.`, tone];
}

/**
 * @param {Job} job
 * @param {Figures} report
 * @returns {string}
 */
function describeTrial({ name, count }, { success_rate: rate, counts }) {
  if (typeof rate !== "number") return `None of the ${count} starts counts for a success rate.`;
  // The dive's task, for one, rates its close shots apart.
  const counted = /** @type {{success_rate: number}} */ (counts).success_rate;
  const others = counted < count ? `; the other ${count - counted} do not count for it` : "";
  const roll = name === "get_up_side" ? " It is a success to roll over and then get up at the first try." : "";
  return `Success rate: ${(100 * rate).toFixed(0)} % of ${counted} starts${others}.${roll}`;
}

/**
 * The report's own verdict is against what the robot plays now, and not against the draft.
 * @param {Job} job
 * @returns {[string, string]} A word and its tone.
 */
function verdictOf({ report }) {
  const [low, high] = /** @type {{ci95: number[]}} */ (report?.gain_over_before ?? { ci95: [] }).ci95;
  return low > 0 ? ["better", "good"] : high < 0 ? ["worse", "bad"] : ["unclear", "note"];
}

/** @param {Job | null} job */
function showFigures(job) {
  const table = element("job-figures", HTMLTableElement);
  table.replaceChildren();
  if (!job?.report) return;
  const columns = /** @type {Figures[]} */ (job.kind === "eval" ? [job.report] : [job.report.before, job.report.after]);
  if (job.kind === "tune") table.insertRow().append(...["", "before", "tuned"].map((text) => create("th", text)));
  for (const name of Object.keys(columns[0] ?? {})) {
    const values = columns.map((figures) => figures[name]);
    if (SETTINGS.includes(name) || !values.some((value) => typeof value === "number")) continue;
    table.insertRow().append(create("th", name), ...values.map((value) => create("td", String(value ?? "-"))));
  }
}
