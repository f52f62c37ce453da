/** @import { SeriesGame } from "./types" */
import { insist } from "./api.js";
import { create, element, withCode, write } from "./dom.js";

/** @type {{folder: string, games: SeriesGame[]}} */
const { folder, games } = await insist("games", (reason) => write("title", reason));
write("title", `${games.length} ${games.length === 1 ? "game" : "games"} in ${folder}`);
games.forEach(({ name, teams, score, cutShort, error }, number) => {
  const row = error ? create("p", "", "hint") : Object.assign(create("a", ""), { href: `index.html?game=${number}` });
  const result = `${teams?.[0]} ${score?.join(" : ")} ${teams?.[1]}${cutShort ? " (cut short)" : ""}`;
  row.append(create("span", name), create("span", error ? "" : result));
  if (error) row.lastElementChild?.append(...withCode(error));
  element("games", HTMLElement).appendChild(create("li", "")).append(row);
});
