// Copy buttons on ordinary pages.

document.addEventListener("click", async ({ target }) => {
  if (!(target instanceof HTMLElement) || !target.dataset.copied) return;
  const field = /** @type {HTMLInputElement} */ (target.previousElementSibling);
  field.select();
  // Browsers offer no clipboard over plain HTTP. The selection is then ready for Ctrl+C.
  if (!navigator.clipboard) return;
  await navigator.clipboard.writeText(field.value);
  target.textContent = target.dataset.copied;
});
