// Runs before the first paint, so that a chosen theme never flashes the other.
document.documentElement.classList.add("js");
if (localStorage.theme) document.documentElement.dataset.theme = localStorage.theme;
