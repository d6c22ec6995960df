// The editor's live preview, its list of placeholders, and a guard for unsaved words.

window.addEventListener("load", () => {
  const text = document.getElementById("id_body");
  if (!text) return;
  const frame = document.getElementById("preview");
  const page = frame.contentDocument.querySelector(".preview");
  let pending, timer;

  function showProblems(problems) {
    document.getElementById("problems").replaceChildren(
      ...problems.map((problem) => Object.assign(document.createElement("li"), { textContent: problem })),
    );
  }

  async function refresh() {
    pending?.abort();
    pending = new AbortController();
    try {
      const body = new FormData(text.form);
      const reply = await fetch(frame.dataset.url, { method: "POST", body, signal: pending.signal });
      const { html, problems } = await reply.json();
      page.innerHTML = html;
      showProblems(problems);
    } catch (error) {
      if (error.name === "AbortError") return;
      showProblems(["The preview failed: the site is down, or you were signed out. Copy your words before you save."]);
    }
  }

  refresh();
  page.addEventListener("click", (event) => event.target.closest("a") && event.preventDefault());
  text.addEventListener("scroll", () => {
    const share = text.scrollTop / (text.scrollHeight - text.clientHeight);
    frame.contentWindow.scrollTo(0, share * (page.offsetHeight - frame.clientHeight));
  });
  text.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(refresh, 200);
  });

  document.getElementById("placeholders").addEventListener("click", ({ target }) => {
    if (!target.dataset.insert) return;
    const gap = "chart" in target.dataset ? "\n\n" : "";
    text.setRangeText(`${gap}{{ ${target.dataset.insert} }}${gap}`, text.selectionStart, text.selectionEnd, "end");
    text.focus();
    text.dispatchEvent(new Event("input", { bubbles: true }));
  });

  // A form that came back with an error holds words that were never stored.
  let unsaved = Boolean(document.querySelector(".errornote"));
  text.form.addEventListener("input", () => (unsaved = true));
  text.form.addEventListener("submit", () => (unsaved = false));
  window.addEventListener("beforeunload", (event) => unsaved && event.preventDefault());
});
