const reference = document.getElementById("reference");

SwaggerUIBundle({
  domNode: reference,
  url: reference.dataset.schema,
  defaultModelsExpandDepth: -1,
  defaultModelRendering: "model",
  defaultModelExpandDepth: 4,
  syntaxHighlight: false,
  tryItOutEnabled: true,
  // By default it would send the schema's address to an outside validator.
  validatorUrl: null,
});

// Swagger UI leaves fields and toggles unnamed, and its scrolling replies out of the keyboard's reach.
new MutationObserver(() => {
  for (const field of reference.querySelectorAll("[data-param-name] :is(input, select), textarea")) {
    field.ariaLabel = field.closest("[data-param-name]")?.dataset.paramName ?? "Request body";
  }
  for (const toggle of reference.querySelectorAll(".model-box-control")) {
    toggle.ariaLabel = toggle.textContent.trim() || "Details";
  }
  for (const block of reference.querySelectorAll("pre.microlight, .model-box")) block.tabIndex = 0;
}).observe(reference, { childList: true, subtree: true });
