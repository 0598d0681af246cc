// Closes the menus of components/widgets/folds.py when an entry is chosen, or the user turns elsewhere.
(() => {
  const on = (type, listener) => document.addEventListener(type, listener, true);
  const opened = () => [...document.querySelectorAll("details.menu[open]")];
  // A phone's menu holds the whole header, with the menus in it.
  const holds = (menu, target) => (menu.matches(".whole") ? menu.parentElement : menu).contains(target);

  function close(menu) {
    const hadFocus = holds(menu, document.activeElement);
    menu.removeAttribute("open");
    if (hadFocus) menu.firstElementChild.focus();
  }

  on("click", ({ target }) => {
    for (const menu of opened()) if (!holds(menu, target) || target.closest("a, button")) close(menu);
  });
  on("focusin", ({ target }) => {
    for (const menu of opened()) if (!holds(menu, target)) close(menu);
  });
  on("keydown", (event) => {
    if (event.key !== "Escape" || !opened().length) return;
    event.stopPropagation();
    opened().toReversed().forEach(close);
  });
})();
