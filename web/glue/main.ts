import { embedded, start } from "./module";

start().catch((error: unknown) => {
  const notice = document.getElementById("loading");
  notice?.setAttribute("role", "alert");
  notice?.replaceChildren(`Wavestart could not start: ${error}`);
});

// Embeds stack their panes at any width, so a class says when to, and not a media query.
const narrow = matchMedia("(width < 1000px)");
const stack = (): void => {
  document.documentElement.classList.toggle("embedded", embedded);
  document.documentElement.classList.toggle("stacked", embedded || narrow.matches);
};
narrow.addEventListener("change", stack);
stack();
