/** @import { Point } from "../types" */
/** @import { EditHistory } from "./history.js" */
/** @import { Draft, EditorOutline, KickCheck, Parameter, Preview } from "./types" */
import { create, element, explain, reveal, write } from "../dom.js";
import { clamp } from "./keyframes.js";
import { LatestAnswer } from "./latest.js";
import { plot } from "./plots.js";

/** The claimed distance is tested once the draft has stayed the same for this long. */
const CLAIM_DELAY_MILLISECONDS = 600;
const CLAIM_TONES = { holds: "good", understated: "note", overstated: "bad" };

/** A kick's approach, its flight, and the test of the distance that it claims. */
export class KickPanel {
  #isKick = element("is-kick", HTMLInputElement);
  /** @type {LatestAnswer<KickCheck>} */
  #claim;
  /** @type {Map<string, {parameter: Parameter, input: HTMLInputElement}>} */
  #fields = new Map();
  /** @type {{draft: Draft | null, preview: Preview | null}} */
  #shown = { draft: null, preview: null };
  #history;
  #replacesKick;
  #goalHeight;

  /**
   * @param {EditHistory} history
   * @param {EditorOutline} outline
   */
  constructor(history, { approach: parameters, replacesKick, goalHeight }) {
    this.#goalHeight = goalHeight;
    this.#history = history;
    this.#replacesKick = replacesKick;
    this.#claim = new LatestAnswer(history, "check-kick", CLAIM_DELAY_MILLISECONDS);
    this.#isKick.disabled = replacesKick;
    reveal("replaces-kick", replacesKick);
    this.#isKick.addEventListener("change", () => {
      const ball = parameters.filter(({ name }) => name.startsWith("ball_"));
      const plain = Object.fromEntries(ball.map((each) => [each.name, each.default]));
      history.change((draft) => {
        if (this.#isKick.checked) draft.approach = draft.formerApproach ?? history.saved.draft.approach ?? plain;
        else [draft.approach, draft.formerApproach] = [null, draft.approach];
      });
    });
    for (const parameter of parameters) {
      const { name, about, min, max } = parameter;
      const input = Object.assign(create("input", ""), { type: "number", name, min, max, step: "any" });
      input.addEventListener("change", () => {
        if (Number.isFinite(input.valueAsNumber)) this.#set({ [name]: input.valueAsNumber });
        this.#shown.draft = null;
      });
      const label = element("approach", HTMLElement).appendChild(create("label", ""));
      label.append(input, create("span", `${name}: ${about}`));
      this.#fields.set(name, { parameter, input });
    }
    element("use-distance", HTMLElement).addEventListener("click", () => {
      if (this.#claim.value) this.#set({ distance: this.#claim.value.measured });
    });
  }

  /** @returns {boolean} */
  get isKick() {
    return this.#replacesKick || Boolean(this.#history.draft.approach);
  }

  /** @returns {Point | null} Where a kick wants the ball, ahead of the torso and to its left. */
  get ball() {
    return this.isKick ? [this.#get("ball_ahead"), -this.#get("ball_aside")] : null;
  }

  /** @param {Point} position */
  placeBall([ahead, left]) {
    this.#set({ ball_ahead: Number(ahead.toFixed(3)), ball_aside: Number(-left.toFixed(3)) }, "ball");
  }

  /** @param {Preview | null} preview */
  show(preview) {
    const { draft } = this.#history;
    if (draft !== this.#shown.draft) {
      this.#isKick.checked = this.isKick;
      reveal("kick", this.isKick);
      for (const [name, { input }] of this.#fields) input.valueAsNumber = this.#get(name);
      if (this.isKick) this.#claim.refresh();
    }
    if (preview?.flight.length && preview !== this.#shown.preview) showFlight(preview, this.#goalHeight);
    this.#shown = { draft, preview };
    const check = this.isKick && this.#claim.isCurrent && !this.#claim.problem ? this.#claim.value : null;
    if (check) explain("claim", `T${check.text.slice(1)}.`, CLAIM_TONES[check.claim]);
    else explain("claim", this.isKick ? this.#claim.problem || "Measuring the kick with its walk-up" : "", "hint");
    reveal("use-distance", Boolean(check && check.claim !== "holds"));
  }

  /**
   * @param {string} name
   * @returns {number}
   */
  #get(name) {
    return this.#history.draft.approach?.[name] ?? this.#fields.get(name)?.parameter.default ?? 0;
  }

  /**
   * @param {Record<string, number>} values
   * @param {string} [gesture]
   */
  #set(values, gesture) {
    if (!this.isKick) return;
    this.#history.change((draft) => {
      for (const [name, { parameter }] of this.#fields) {
        if (name in values) draft.approach = { ...draft.approach, [name]: clamp(values[name], parameter) };
      }
    }, gesture);
  }
}

/**
 * @param {Preview} preview
 * @param {number} goalHeight
 */
function showFlight({ flight }, goalHeight) {
  const [[startX, startY], [endX, endY]] = [flight[0], flight[flight.length - 1]];
  /** @type {Point[]} */
  const points = flight.map(([x, y, z]) => [Math.hypot(x - startX, y - startY), z]);
  const [distance] = points[points.length - 1];
  const degrees = (Math.atan2(endY - startY, endX - startX) * 180) / Math.PI;
  const direction = `${Math.abs(degrees).toFixed(0)}\u00b0 to the ${degrees < 0 ? "right" : "left"}`;
  const outcome = distance < 0.05 ? "is not hit" : `goes ${distance.toFixed(1)} m, ${direction}`;
  write("flight-text", `Without a walk-up, the ball ${outcome}.`);
  plot("flight", [{ points, colour: "#ff9a2e" }], (metres) => `${metres.toFixed(1)} m`, goalHeight);
}
