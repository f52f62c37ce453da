/** @import { EditHistory } from "./history.js" */
/** @import { Conflict, Draft, Offer } from "./types" */
import { create, element } from "../dom.js";
import { saveAlike } from "./compare.js";
import { listConflicts } from "./conflicts.js";
import { identify, withIds } from "./identify.js";
import { merge } from "./merge.js";

/** The results of tuning. Each is on offer until it is used or discarded. */
export class OfferList {
  /** @type {unknown[]} */
  #shown = [];
  #history;

  /** @param {EditHistory} history */
  constructor(history) {
    this.#history = history;
  }

  /**
   * @param {string} job Its id. A job's result is offered only once.
   * @param {string} label
   * @param {Draft} from
   * @param {Draft} tuned
   */
  add(job, label, from, tuned) {
    const { offers, draft, saved } = this.#history;
    if (offers.some((offer) => offer.job === job)) return;
    // Another tab, which may have started the job, has other ids for the same keyframes.
    const own = from.keyframes.map(({ id }) => id);
    const isOurs = [...draft.keyframes, ...saved.draft.keyframes].some(({ id }) => own.includes(id));
    const start = withIds(from, isOurs ? own : identify(draft.keyframes, from.keyframes));
    const ids = start.keyframes.map(({ id }) => id);
    const offer = { job, label, from: start, tuned: withIds(tuned, ids), isUsed: false, isDiscarded: false };
    offer.isUsed = saveAlike(this.#apply(offer, "theirs").draft, draft);
    this.#history.offers = [offer, ...offers.filter((earlier) => !earlier.isUsed)];
  }

  show() {
    const { offers, draft } = this.#history;
    if (offers === this.#shown[0] && draft === this.#shown[1]) return;
    this.#shown = [offers, draft];
    const open = offers.filter((offer) => !offer.isDiscarded && !saveAlike(this.#apply(offer, "theirs").draft, draft));
    element("offers", HTMLElement).replaceChildren(...open.map((offer, index) => this.#build(offer, index === 0)));
  }

  /**
   * Tuning's changes, made to the draft as it is now.
   * @param {Offer} offer
   * @param {"mine" | "theirs"} winner
   * @returns {{draft: Draft, conflicts: Conflict[]}}
   */
  #apply({ from, tuned }, winner) {
    return merge(from, this.#history.draft, tuned, winner);
  }

  /**
   * @param {Offer} offer
   * @param {boolean} isLatest
   * @returns {HTMLElement}
   */
  #build(offer, isLatest) {
    const [item, buttons] = [create("li", ""), create("div", "", "group")];
    /** @type {(text: string, winner: "mine" | "theirs" | null) => HTMLElement} */
    const button = (text, winner) => {
      const node = buttons.appendChild(create("button", text));
      node.addEventListener("click", () => {
        if (winner) this.#history.replace(this.#apply(offer, winner).draft);
        const closed = { ...offer, isUsed: true, isDiscarded: !winner };
        this.#history.offers = this.#history.offers.map((each) => (each === offer ? closed : each));
      });
      return node;
    };
    item.append(create("p", offer.label, "hint"));
    const use = button("Use the tuned motion", "mine");
    if (isLatest) use.id = "use-tuned";
    const { conflicts } = this.#apply(offer, "mine");
    if (conflicts.length) {
      item.append(create("p", "These have changed since, and are kept:", "note"), listConflicts(conflicts, "if tuned"));
      button("Use it for these too", "theirs");
    }
    button("Discard", null);
    item.append(buttons);
    return item;
  }
}
