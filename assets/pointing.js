// Turns the pointer on sliders, handles and plots into drags, and explains the terms that it rests on.
(window.irt ??= {}).pointing = (() => {
  const HOVER_MS = 30;
  // These are heard first, and during a drag nobody else hears them: React would spend time on each.
  const MOVES = ["input", "pointermove", "mousemove"];
  const on = (type, listener) => document.addEventListener(type, listener, MOVES.includes(type));
  const sliderNear = (target) =>
    target.closest?.("[data-drag]")?.dataset.drag ?? target.closest?.(".slider")?.querySelector("[data-slider]").dataset.slider;
  const SLIDE_PX = 6;
  // A finger on a track may be there to scroll. What the slider asks for waits until it taps, or slides along.
  let hovering, pressed, swallowClick, touch;

  for (const type of MOVES) on(type, (event) => pressed && event.stopPropagation());

  on("input", ({ target }) => {
    if (!target.dataset.slider) return;
    if (touch?.range !== target || touch.slides) return irt.dragging.move(target.dataset.slider);
    touch.asked = target.value;
    target.value = touch.value;
  });
  on("change", ({ target }) => target.dataset.slider && !pressed && irt.dragging.releaseAfterPause());

  const explain = (target) => irt.stage.set({ meaning: target.getAttribute?.("aria-description") });

  on("focusin", ({ target }) => {
    if (target.matches(".term, :focus-visible")) setTimeout(explain, 0, target);
    if (target.dataset.slider) irt.dragging.prepare(target.dataset.slider);
  });

  on("pointerover", ({ target }) => {
    if (pressed) return;
    explain(target);
    clearTimeout(hovering);
    hovering = setTimeout(irt.dragging.prepare, HOVER_MS, sliderNear(target));
  });

  on("pointerdown", (event) => {
    touch = undefined;
    if (event.button) return;
    // The press that stops playing must not start it again.
    swallowClick = irt.dragging.isPlaying() && Boolean(event.target.closest("[data-play]"));
    if (irt.dragging.isPlaying()) irt.dragging.release();
    const name = sliderNear(event.target);
    const handle = event.target.closest("[data-drag]");
    const range = name && irt.dragging.rangeOf(name);
    if (!range || !(handle || event.target === range)) return;
    irt.dragging.prepare(name);
    pressed = {};
    if (event.target === range && event.pointerType === "touch") touch = { range, value: range.value, x: event.clientX, y: event.clientY };
    if (!handle) return;
    const box = handle.closest(".area").getBoundingClientRect();
    const { from, span } = handle.dataset;
    const [origin, start] = from ? [box.left, from] : [event.clientX, range.dataset.held];
    const follow = ({ clientX }) => irt.dragging.move(name, Number(start) + ((clientX - origin) / box.width) * span);
    pressed = { follow, x: event.clientX, jumps: Boolean(from) };
    if (from && event.pointerType === "mouse") follow(event);
  });

  function slide() {
    touch.slides = true;
    if (touch.asked !== undefined) irt.dragging.move(touch.range.dataset.slider, touch.asked);
  }

  on("keydown", () => (touch = undefined));
  on("pointermove", (event) => {
    if (pressed && touch && !touch.slides) {
      if (Math.abs(event.clientX - touch.x) > Math.max(SLIDE_PX, Math.abs(event.clientY - touch.y))) slide();
    }
    if (!pressed?.follow || (!pressed.moved && Math.abs(event.clientX - pressed.x) < 3)) return;
    pressed.moved = true;
    pressed.follow(event);
  });

  function letGo(event) {
    if (!pressed) return;
    if (touch && !touch.slides) slide();
    if (pressed.jumps) pressed.follow(event);
    swallowClick = pressed.moved;
    pressed = undefined;
    setTimeout(() => (swallowClick = false));
    irt.dragging.release();
  }
  on("pointerup", letGo);
  on("pointercancel", () => {
    if (!pressed) return;
    pressed = undefined;
    irt.dragging.cancel();
    if (!touch) return;
    // The browser may go on moving the thumb until the finger lifts.
    const scrolling = Object.assign(touch, { slides: false });
    document.addEventListener("touchend", () => setTimeout(() => touch === scrolling && (touch = undefined)), { once: true });
  });

  return {
    // The click that follows a drag, or that stops a slider playing, means nothing more.
    endsADrag() {
      const ends = swallowClick;
      swallowClick = false;
      return ends;
    },
  };
})();
