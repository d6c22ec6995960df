// Comforts only: every page works without this file.

const themeButton = document.getElementById("theme");
themeButton.hidden = false;
themeButton.addEventListener("click", () => {
  const root = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  localStorage.theme = root.dataset.theme = (root.dataset.theme || system) === "dark" ? "light" : "dark";
});

// A chart's steps are one tab stop, walked with the arrow keys or a sliding finger.
function groupSteps() {
  for (const step of document.querySelectorAll(".step + .step")) step.tabIndex = -1;
}
groupSteps();
document.addEventListener("htmx:afterSettle", groupSteps);

document.addEventListener("pointermove", (event) => {
  if (event.pointerType !== "touch" || !event.target.closest(".step")) return;
  document.elementFromPoint(event.clientX, event.clientY)?.closest(".step")?.focus({ preventScroll: true });
});

function walk(event, items, moves) {
  const index = items.indexOf(event.target);
  if (index < 0 || !(event.key in moves)) return;
  event.preventDefault();
  items[Math.max(0, Math.min(items.length - 1, index + moves[event.key]))].focus();
}

const search = document.querySelector(".masthead .search");
const suggestions = document.getElementById("suggestions");

document.addEventListener("keydown", (event) => {
  const steps = event.target.closest(".plot")?.querySelectorAll(".step") ?? [];
  walk(event, [...steps], { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity });
  walk(event, [...search.querySelectorAll("input, a")], { ArrowUp: -1, ArrowDown: 1 });
  if (event.key === "Escape" && search.contains(event.target)) {
    suggestions.replaceChildren();
    search.elements.q.focus();
  }
});

for (const type of ["click", "focusin"]) {
  document.addEventListener(type, (event) => {
    if (!search.contains(event.target)) suggestions.replaceChildren();
  });
}

// htmx ignores an error reply; an ordinary visit shows it.
document.addEventListener("htmx:responseError", (event) => {
  if (event.detail.target !== suggestions) location.href = event.detail.xhr.responseURL;
});
