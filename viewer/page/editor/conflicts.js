/** @import { Conflict } from "./types" */
import { create, withCode } from "../dom.js";

/**
 * @param {Conflict[]} conflicts
 * @param {string} there Where the other values are, such as "in the file".
 * @returns {HTMLElement}
 */
export function listConflicts(conflicts, there) {
  const list = create("ul", "", "conflicts");
  for (const { what, mine, theirs } of conflicts) {
    list.appendChild(create("li", "")).append(...withCode(`${what}: ${mine} here, ${theirs} ${there}`));
  }
  return list;
}
