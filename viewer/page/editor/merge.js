// The three-way merge of drafts: two sets of changes to one base, value by value.
/** @import { Conflict, Draft, DraftKeyframe } from "./types" */
import { areEqual, valuesOf } from "./compare.js";

/**
 * @param {Draft} base
 * @param {Draft} mine
 * @param {Draft} theirs It supplies the keyframes' text and gains, which the page does not edit.
 * @param {"mine" | "theirs"} winner Of the values that both have changed.
 * @returns {{draft: Draft, conflicts: Conflict[]}}
 */
export function merge(base, mine, theirs, winner) {
  const merger = new Merger(winner);
  const draft = {
    ...mine,
    settings: merger.values("", base.settings, mine.settings, theirs.settings),
    approach:
      mine.approach && theirs.approach
        ? merger.values("The approach's ", base.approach ?? {}, mine.approach, theirs.approach)
        : merger.pick("The approach", base.approach, mine.approach, theirs.approach, describePresence),
    keyframes: merger.keyframes(base.keyframes, mine.keyframes, theirs.keyframes),
  };
  return { draft, conflicts: merger.conflicts };
}

/** @type {(part: unknown) => string} */
const describePresence = (part) => (part ? "changed" : "deleted");

class Merger {
  /** @type {Conflict[]} */
  conflicts = [];
  #winner;

  /** @param {"mine" | "theirs"} winner */
  constructor(winner) {
    this.#winner = winner;
  }

  /**
   * @template T
   * @param {string} what
   * @param {T} base
   * @param {T} mine
   * @param {T} theirs
   * @param {(value: T) => string} [describe]
   * @returns {T}
   */
  pick(what, base, mine, theirs, describe = (value) => String(value ?? "left out")) {
    if (areEqual(theirs, base) || areEqual(theirs, mine)) return mine;
    if (areEqual(mine, base)) return theirs;
    this.conflicts.push({ what, mine: describe(mine), theirs: describe(theirs) });
    return { mine, theirs }[this.#winner];
  }

  /**
   * @template {Record<string, unknown>} T
   * @param {string} owner
   * @param {T} base
   * @param {T} mine
   * @param {T} theirs
   * @returns {T}
   */
  values(owner, base, mine, theirs) {
    const keys = Object.keys({ ...mine, ...theirs });
    const entries = keys.map((key) => [key, this.pick(`${owner}\`${key}\``, base[key], mine[key], theirs[key])]);
    return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
  }

  /**
   * @param {DraftKeyframe[]} base
   * @param {DraftKeyframe[]} mine
   * @param {DraftKeyframe[]} theirs
   * @returns {DraftKeyframe[]}
   */
  keyframes(base, mine, theirs) {
    const versions = [base, mine, theirs].map((list) => new Map(list.map((keyframe) => [keyframe.id, keyframe])));
    const merged = this.#order(versions.map((version) => [...version.keys()])).flatMap((id) => {
      const [old, ours, other] = versions.map((version) => version.get(id));
      const name = ours
        ? `Keyframe ${mine.indexOf(ours) + 1}`
        : `The former keyframe ${base.findIndex((each) => each.id === id) + 1}`;
      if (ours && other) return [this.#keyframe(name, old, ours, other)];
      const [was, here, there] = [old, ours, other].map((keyframe) => keyframe && valuesOf(keyframe));
      return (this.pick(name, was, here, there, describePresence) && (ours ?? other)) || [];
    });
    // Each side has deleted what the other has kept.
    return merged.length ? merged : this.pick("The keyframes", base, mine, theirs, (list) => `${list.length} left`);
  }

  /**
   * @param {string} name
   * @param {DraftKeyframe | undefined} base
   * @param {DraftKeyframe} mine
   * @param {DraftKeyframe} theirs
   * @returns {DraftKeyframe}
   */
  #keyframe(name, base, mine, theirs) {
    /** @type {(keyframe: DraftKeyframe) => Record<string, number>} */
    const numbers = ({ seconds, angles }) => ({ seconds, ...angles });
    const { seconds, ...angles } = this.values(`${name}'s `, base ? numbers(base) : {}, numbers(mine), numbers(theirs));
    return { ...(theirs.text === base?.text ? mine : theirs), seconds, angles };
  }

  /**
   * The ids of both sides, in the order of the side that has changed it.
   * @param {string[][]} versions The base's ids, mine and theirs.
   * @returns {string[]}
   */
  #order(versions) {
    const [, mine, theirs] = versions;
    const sets = versions.map((ids) => new Set(ids));
    const [was, here, there] = versions.map((ids) => ids.filter((id) => sets.every((set) => set.has(id))));
    /** @type {(ids: string[]) => string} */
    const describe = (ids) => ids.map((id) => mine.indexOf(id) + 1).join(", ");
    const isMine = this.pick("The keyframes' order", was, here, there, describe) === here;
    const [order, others] = isMine ? [[...mine], theirs] : [[...theirs], mine];
    others.forEach((id, index) => {
      if (!order.includes(id)) order.splice(order.indexOf(others[index - 1]) + 1, 0, id);
    });
    return order;
  }
}
