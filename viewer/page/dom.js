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
 * Text is never parsed as HTML, as team names come from outside.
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

/**
 * @param {string} id
 * @param {boolean} isVisible
 */
export function reveal(id, isVisible) {
  const target = element(id, HTMLElement);
  if (target.hidden === isVisible) target.hidden = !isVisible;
}

/**
 * Writes a message, and hides its element if there is none.
 * @param {string} id
 * @param {string} text
 * @param {string} [className]
 */
export function message(id, text, className = "") {
  write(id, text);
  reveal(id, Boolean(text));
  const target = element(id, HTMLElement);
  if (target.className !== className) target.className = className;
}

/**
 * Rabona's messages set names and keys in backticks.
 * @param {string} text
 * @returns {(Node | string)[]}
 */
export function withCode(text) {
  return text.split(/`([^`\n]+)`/).map((part, index) => (index % 2 ? create("code", part) : part));
}

/**
 * As `message`, for one that may quote Rabona.
 * @param {string} id
 * @param {string} text
 * @param {string} [className]
 */
export function explain(id, text, className = "") {
  const target = element(id, HTMLElement);
  if (target.dataset.text === text && target.className === className && target.hidden === !text) return;
  message(id, text, className);
  target.dataset.text = text;
  target.replaceChildren(...withCode(text));
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number>} attributes
 * @param {...(Node | string)} children
 * @returns {SVGElementTagNameMap[Tag]}
 */
export function svg(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, String(value));
  node.append(...children);
  return node;
}

/**
 * Makes the buttons with this data attribute a choice of one.
 * @param {string} attribute
 * @param {(value: string) => void} act
 * @returns {(value: string) => void} Chooses as a click does.
 */
export function choice(attribute, act) {
  /** @param {string} value */
  const choose = (value) => {
    for (const button of buttons) button.ariaPressed = String(button.dataset[attribute] === value);
    act(value);
  };
  const buttons = onButtons(attribute, choose);
  return choose;
}

/**
 * Takes a plain key from whichever control has the focus, unless that has no other key to work it.
 * With a modifier it stays the browser's.
 * @param {string} key
 * @param {(event: KeyboardEvent) => void} act
 */
export function onKey(key, act) {
  for (const type of /** @type {const} */ (["keydown", "keyup"])) {
    addEventListener(type, (event) => {
      if (event.key !== key || event.altKey || event.ctrlKey || event.metaKey) return;
      if (event.target instanceof Element && event.target.matches("[type=checkbox], summary")) return;
      // Some browsers click the focused button as Space is released.
      event.preventDefault();
      if (type === "keydown") act(event);
    });
  }
}

/**
 * Labels a time line at round times, as densely as its width allows.
 * @param {number} end In seconds.
 * @param {(seconds: number) => string} label
 */
export function drawTicks(end, label) {
  const ticks = element("ticks", HTMLElement);
  const least = (end * 64) / Math.max(ticks.clientWidth, 64);
  const steps = [0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 1800];
  const step = steps.find((step) => step >= least && label(step) !== label(0)) ?? 3600 * Math.ceil(least / 3600);
  const labels = Array.from({ length: Math.floor((0.98 * end) / step) + 1 }, (_, index) => {
    const tick = create("span", label(index * step));
    tick.style.left = `${(100 * index * step) / end}%`;
    return tick;
  });
  ticks.replaceChildren(...labels);
}

/**
 * Minutes and seconds, such as `9:05.3`.
 * @param {number} seconds
 * @param {0 | 1} [decimals]
 * @returns {string}
 */
export function formatTime(seconds, decimals = 0) {
  // Clocks are sums of cycles, and stop a little short of round times.
  const tenths = Math.floor(seconds * 10 + 0.11);
  const whole = `${Math.floor(tenths / 600)}:${String(Math.floor(tenths / 10) % 60).padStart(2, "0")}`;
  return decimals ? `${whole}.${tenths % 10}` : whole;
}

export const SIDES = ["left", "right"];

/**
 * @param {{side: number, unum: number | null}} player
 * @returns {string}
 */
export function keyOf(player) {
  return `${SIDES[player.side]} ${player.unum}`;
}
