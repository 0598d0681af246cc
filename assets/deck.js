// Inside a slide, leaves the keys that turn slides to the deck around it. Exported files carry this function too.
(window.irt ??= {}).leaveKeysToTheDeck = function leaveKeysToTheDeck() {
  if (window.parent === window) return;
  const TURNS = { PageDown: "next", PageUp: "prev", ArrowRight: "right", ArrowLeft: "left", ArrowDown: "down", ArrowUp: "up", " ": "next" };
  const has = (selector) => document.querySelector(selector) !== null;
  const isOn = (event, selector) => event.target instanceof Element && event.target.matches(selector);

  // A clicker's keys go to whatever has the focus, so a slide gives that back as soon as the hand lets go.
  document.addEventListener("pointerup", (event) => {
    if (!has(".mode-deck") || isOn(event, "input:not([type=range]), select, textarea")) return;
    setTimeout(() => has("dialog") || window.parent.focus());
  });

  // Whoever came by the keyboard keeps the focus. A slider then has its arrows, and reveal.js is told of other keys.
  document.addEventListener("keydown", (event) => {
    const { key } = event;
    const isPaging = key.startsWith("Page") && has(".mode-embed:not(.mode-lesson)");
    const isFree = has(".mode-deck") && !isOn(event, "input, select, textarea, button, summary");
    if (!(key in TURNS && (isPaging || isFree)) || has("dialog")) return;
    window.parent.postMessage(JSON.stringify({ method: TURNS[key] }), "*");
    if (!has(".mode-deck")) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    window.parent.focus();
  }, true);
};
irt.leaveKeysToTheDeck();
