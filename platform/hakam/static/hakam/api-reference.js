// Swagger UI draws its title outside every landmark, where a screen reader's shortcuts miss it.

new MutationObserver((_changes, observer) => {
  const title = document.querySelector(".information-container");
  title?.setAttribute("role", "banner");
  if (title) observer.disconnect();
}).observe(document.body, { childList: true, subtree: true });
