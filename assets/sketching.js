// Takes a sketch of a curve, and shows it, where the page has a pad (components/widgets/sketch_pad.py).
// A sketch is one height for each of a few places (components/plots/sketches.py), so drawing over it mends it.
(window.irt ??= {}).sketching = (() => {
  const [PLACES, TOP] = [25, 99];
  const on = (type, listener) => document.addEventListener(type, listener);
  const read = (text) => Array.from({ length: PLACES }, (_, k) => (/^\d\d$/.test(text.slice(2 * k, 2 * k + 2)) ? text.slice(2 * k, 2 * k + 2) / TOP : null));
  const write = (heights) => heights.map((height) => (height === null ? "--" : String(Math.round(TOP * height)).padStart(2, "0"))).join("");
  // `draft` is what has been drawn here and has not come back yet.
  let draft, line;

  function findPad() {
    const pad = document.querySelector(".sketch-pad");
    if (!(pad instanceof HTMLElement)) return {};
    const [name, left, right, foot, top] = JSON.parse(pad.dataset.sheet);
    return {
      pad,
      isOpen: Boolean(pad.firstChild),
      area: document.getElementById(`plot-${name}`)?.querySelector(".area"),
      valuesAt: (place, height) => [left + (place / (PLACES - 1)) * (right - left), foot + height * (top - foot)],
      placeAt: ([x, y]) => [((x - left) / (right - left)) * (PLACES - 1), Math.min(1, Math.max(0, (y - foot) / (top - foot)))],
    };
  }

  const heightsOn = (pad) => draft?.heights ?? read(pad.dataset.waiting ?? pad.dataset.own);

  function refresh() {
    const { pad, area, isOpen, valuesAt } = findPad();
    const isSpent = !isOpen || draft?.question !== pad.dataset.question || (!draft.isWet && write(draft.heights) === pad.dataset.own);
    if (isSpent) draft = undefined;
    if (line && line.layer.parentElement !== area) {
      line.layer.parentElement.removeAttribute("data-sketching");
      line.layer.remove();
      line = undefined;
    }
    if (!area) return;
    area.toggleAttribute("data-sketching", isOpen);
    line ??= irt.tracing.line(area, "", "sketched");
    line.layer.lastChild.setAttribute("class", isOpen ? "pen marker" : "main dashed marker");
    const plot = irt.tracing.plotAt(area);
    line.show(heightsOn(pad).map((height, place) => (height === null ? null : plot.placeAt(valuesAt(place, height)))));
  }

  function handIn(pad, heights) {
    const [{ question, room }, text] = [pad.dataset, write(heights)];
    draft = { question, heights };
    refresh();
    if (room) irt.room.perform({ room, question, text });
    else irt.requests.send({ changes: { answer: text }, seen: irt.requests.seen(), merge: "sketch" });
  }

  on("pointerdown", (press) => {
    const { pad, area, isOpen, placeAt } = findPad();
    if (!isOpen || !area || irt.tracing.sheetOf(press) !== area || document.documentElement.dataset.holds) return;
    press.preventDefault();
    const [plot, heights, { question }] = [irt.tracing.plotAt(area), [...heightsOn(pad)], pad.dataset];
    let last;
    draft = { question, heights, isWet: true };
    irt.tracing.follow(press, {
      // Each place that the hand has passed gets the height that it had there.
      move(event) {
        const [place, height] = placeAt(plot.valuesAt(plot.placeOf(event)));
        const [from, was] = last ?? [place, height];
        const [low, high] = last ? [Math.ceil(Math.min(from, place)), Math.floor(Math.max(from, place))] : [Math.round(place), Math.round(place)];
        for (let k = Math.max(0, low); k <= Math.min(PLACES - 1, high); k++) {
          heights[k] = place === from ? height : was + ((height - was) * (k - from)) / (place - from);
        }
        last = [place, height];
        refresh();
      },
      // The question may have closed meanwhile.
      lift: () => draft?.heights === heights && handIn(findPad().pad, heights),
    });
  });

  // Typed digits are spread evenly, and joined by straight lines.
  on("change", ({ target }) => {
    if (!target.matches(".sketch-pad input")) return;
    const digits = [...(target.value.match(/\d/g) ?? [])].map((digit) => digit / 9);
    const at = (place) => {
      const [whole, part] = [Math.floor(place), place % 1];
      return digits[whole] + part * ((digits[whole + 1] ?? 0) - digits[whole]);
    };
    if (digits.length) handIn(target.parentElement, Array.from({ length: PLACES }, (_, k) => at((k * (digits.length - 1)) / (PLACES - 1))));
  });

  return { refresh };
})();
