// Pointing at a plot shows every curve's value there, in all plots that share its axis. The values came with
// the frame (components/plots/values.py), so this asks for nothing and changes nothing.
(window.irt ??= {}).crosshair = (() => {
  const ROW_EM = 1.25;
  const parsed = new WeakMap();
  let pointer, pending;

  function valuesOf(drawing) {
    const text = drawing.dataset.values;
    if (parsed.get(drawing)?.text !== text) parsed.set(drawing, { text, ...JSON.parse(text) });
    return parsed.get(drawing);
  }

  const make = (tag, className, textContent = "") => Object.assign(document.createElement(tag), { className, textContent });
  const written = (value, digits) => (value === null ? "–" : value.toFixed(digits).replace("-", "−"));
  const nearest = (stops, x) => stops.reduce((best, stop, i) => (Math.abs(stop - x) < Math.abs(stops[best] - x) ? i : best), 0);

  function drawOn(drawing, x) {
    const { axis: [low, high, name], stops, digits, curves } = valuesOf(drawing);
    const stop = nearest(stops, x);
    const share = (stops[stop] - low) / (high - low);
    const [hair, list] = [make("div", "crosshair"), make("div", `values ${share > 0.5 ? "before" : "after"}`)];
    const area = drawing.closest(".area");
    const rows = Math.max(2, Math.floor(area.clientHeight / parseFloat(getComputedStyle(area).fontSize) / ROW_EM));
    list.style.gridTemplateRows = `repeat(${Math.ceil((curves.length + 1) / Math.ceil((curves.length + 1) / rows))}, auto)`;
    list.append(make("p", "place", `${name} = ${String(stops[stop]).replace("-", "−")}`));
    for (const [label, look, values] of curves) {
      // Many curves are known by their number alone, as they are on the plot.
      const short = curves.length >= rows ? label.replace(/^(Boundary|Sum|Option|Item) /, "") : label;
      const row = list.appendChild(make("p", ""));
      row.append(make("span", `swatch ${look}`), make("span", "", short), make("b", "", written(values[stop], digits)));
    }
    hair.style.left = `${100 * share}%`;
    hair.append(list);
    area.append(hair);
    const [box, bounds] = [list.getBoundingClientRect(), area.getBoundingClientRect()];
    list.style.translate = `${Math.max(0, bounds.left - box.left) || Math.min(0, bounds.right - box.right)}px`;
  }

  function update() {
    pending = undefined;
    for (const old of document.querySelectorAll(".crosshair")) old.remove();
    const pointed = pointer && document.elementFromPoint(pointer.clientX, pointer.clientY);
    const drawing = pointed?.closest("main .drawing[data-values]");
    if (!drawing || pointed.closest(".badge")) return;
    const { axis, stops } = valuesOf(drawing);
    const box = drawing.closest(".area").getBoundingClientRect();
    const x = stops[nearest(stops, axis[0] + ((pointer.clientX - box.left) / box.width) * (axis[1] - axis[0]))];
    for (const other of document.querySelectorAll("main .drawing[data-values]")) {
      if (valuesOf(other).axis[2] === axis[2]) drawOn(other, x);
    }
  }

  function follow(event) {
    const isPointing = event?.type === "pointermove" && !event.buttons && event.pointerType !== "touch";
    if (!isPointing && !pointer) return;
    pointer = isPointing ? event : undefined;
    pending ??= requestAnimationFrame(update);
  }

  for (const type of ["pointermove", "pointerdown", "keydown"]) document.addEventListener(type, follow);
  document.documentElement.addEventListener("pointerleave", follow);
  return { refresh: () => pointer && update() };
})();
