// Closes the menus of components/widgets/folds.py when an entry is chosen, or the user turns elsewhere.
(() => {
  const opened = () => [...document.querySelectorAll("details.menu[open]")];
  // A phone's menu holds the whole header, with the menus in it.
  const holds = (menu, target) => (menu.matches(".whole") ? menu.parentElement : menu).contains(target);

  function close(menu) {
    const hadFocus = holds(menu, document.activeElement);
    menu.open = false;
    if (hadFocus) menu.firstElementChild.focus();
  }

  document.addEventListener("click", ({ target }) => {
    for (const menu of opened()) if (!holds(menu, target) || target.closest("a, button")) close(menu);
  }, true);
  document.addEventListener("focusin", ({ target }) => {
    for (const menu of opened()) if (!holds(menu, target)) menu.open = false;
  });
  document.addEventListener("keydown", (event) => {
    if (event.key !== "Escape" || !opened().length) return;
    event.stopPropagation();
    opened().toReversed().forEach(close);
  }, true);
})();
