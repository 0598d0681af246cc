// Marks the one slider that a phone shows (components/shell/slider_picker.py). That is no part of the scene.
(window.irt ??= {}).picker = (() => {
  let wanted;

  function refresh() {
    const symbols = [...document.querySelectorAll("button")].filter(({ dataset }) => dataset.do === "pickSlider");
    const picked = symbols.find(({ dataset }) => dataset.name === wanted) ?? symbols[0];
    for (const symbol of symbols) symbol.setAttribute("aria-pressed", String(symbol === picked));
    for (const slider of document.querySelectorAll(".controls .slider")) {
      const isPicked = slider.id === `slider-${picked?.dataset.name}`;
      slider.toggleAttribute("data-picked", isPicked);
      if (isPicked && picked.offsetParent) slider.closest("details")?.setAttribute("open", "");
    }
  }

  return {
    refresh,
    pick(name) {
      if (wanted === name || !document.querySelector(`.slider-picker [data-name="${name}"]`)) return;
      wanted = name;
      refresh();
      irt.dragging.prepare(name);
    },
    // From the plots to what lies below them, and back.
    showTheRest() {
      const main = document.querySelector("main");
      main.scrollTo({ top: main.scrollTop > 20 ? 0 : main.querySelector(".panels").clientHeight, behavior: "smooth" });
    },
  };
})();
