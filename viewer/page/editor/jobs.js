/** @import { EditHistory } from "./history.js" */
/** @import { Draft, Figures, Job } from "./types" */
import { ask, insist, reasonOf, request, sleep } from "../api.js";
import { create, element, message, reveal } from "../dom.js";
import { areEqual } from "./history.js";

const POLL_MILLISECONDS = 250;
/** Numbers in a report that say what was run, and are no results. */
const SETTINGS = ["type", "trials", "episodes", "seed"];

/** The buttons that try and tune the draft. The server runs the job, so it outlives a reload. */
export class JobPanel {
  /** @type {Job | null} */
  #job = null;
  /** @type {{job: Job | null, draft: Draft | null}} */
  #shown = { job: null, draft: null };
  #history;

  /**
   * @param {EditHistory} history
   * @param {HTMLSelectElement} start
   */
  constructor(history, start) {
    this.#history = history;
    for (const [button, kind, field] of [
      ["try", "eval", "trials"],
      ["tune", "tune", "generations"],
    ]) {
      const input = element(field, HTMLInputElement);
      input.required = true;
      element(button, HTMLElement).addEventListener("click", () => {
        const body = { kind, count: input.valueAsNumber, draft: history.draft, start: start.value };
        if (input.reportValidity()) this.#follow(ask("job", { body }));
      });
    }
    element("stop", HTMLElement).addEventListener("click", () => request("job/stop", { body: {} }).catch(() => null));
    element("use-tuned", HTMLElement).addEventListener("click", () => {
      if (this.#job?.tuned) history.replace(this.#job.tuned);
    });
    this.#follow(insist("job"));
  }

  /**
   * @param {Promise<Job | null>} first
   * @returns {Promise<void>}
   */
  async #follow(first) {
    try {
      this.#job = await first;
    } catch (error) {
      message("job", reasonOf(error), "bad");
    }
    while (this.#job?.generation !== undefined) {
      await sleep(POLL_MILLISECONDS);
      this.#job = await insist("job");
    }
  }

  show() {
    const [job, { draft }] = [this.#job, this.#history];
    if (job === this.#shown.job && draft === this.#shown.draft) return;
    this.#shown = { job, draft };
    const isRunning = job?.generation !== undefined;
    for (const id of ["try", "tune"]) element(id, HTMLButtonElement).disabled = isRunning;
    reveal("job-running", isRunning);
    const progress = element("progress", HTMLProgressElement);
    if (job?.generation) progress.value = job.generation / job.count;
    else progress.removeAttribute("value");
    const isTaken = areEqual(job?.tuned ?? null, draft);
    reveal("use-tuned", Boolean(job?.tuned) && !isTaken);
    const [text, tone] = job ? describe(job) : ["", ""];
    const isStale = job && !isTaken && !areEqual(job.draft, draft);
    message("job", text + (isStale ? " You have changed the motion since." : ""), tone);
    showFigures(job);
  }
}

/**
 * @param {Job} job
 * @returns {[string, string]} A sentence and its tone.
 */
function describe({ kind, count, generation, error, report }) {
  if (error) return [`It has failed: ${error}.`, "bad"];
  if (!report) return [kind === "tune" ? `Tuning: generation ${generation} of ${count}.` : "Trying.", "hint"];
  if (kind === "eval") {
    return [`Success rate: ${(100 * Number(report.success_rate)).toFixed(0)} % of ${count} starts.`, ""];
  }
  // The report's own verdict is against what the robot plays now, and not against the draft.
  const [low, high] = /** @type {{ci95: number[]}} */ (report.gain_over_before).ci95;
  const [verdict, tone] = low > 0 ? ["better", "good"] : high < 0 ? ["worse", "bad"] : ["unclear", "note"];
  return [`Tuned for ${count} generations. Verdict against your motion: ${verdict}.`, tone];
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
