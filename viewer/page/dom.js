/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
export function element(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has no ${id}`);
  return found;
}

/**
 * Names come from other teams, so all that we write goes in as text.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} text
 * @param {string} [className]
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function create(tag, text, className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

/**
 * @param {string} id
 * @param {string} text
 */
export function write(id, text) {
  const target = element(id, HTMLElement);
  if (target.textContent !== text) target.textContent = text;
}

/**
 * Calls `act` for a click on any button with this data attribute.
 * @param {string} attribute
 * @param {(value: string, event: MouseEvent) => void} act
 * @returns {HTMLButtonElement[]}
 */
export function onButtons(attribute, act) {
  const buttons = [...document.querySelectorAll("button")].filter((button) => attribute in button.dataset);
  for (const button of buttons)
    button.addEventListener("click", (event) => act(button.dataset[attribute] ?? "", event));
  return buttons;
}

export const SIDES = ["left", "right"];

/**
 * @param {{side: number, unum: number}} player
 * @returns {string}
 */
export function keyOf(player) {
  return `${SIDES[player.side]} ${player.unum}`;
}
