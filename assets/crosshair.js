// Pointing at a plot shows every curve's value there, in all plots that share its axis, or before an
// audience in that plot alone. The values came with the frame (components/plots/values.py), so this asks for
// nothing and changes nothing.
(window.irt ??= {}).crosshair = (() => {
  const TAG_EM = 1.1;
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

  // From the top down, each as near its curve as the others leave room for.
  function stack(tags, height, size) {
    let next = size / 2;
    for (const tag of tags) next = (tag.at = Math.max(tag.wanted, next)) + size;
    next = height - size / 2;
    for (const tag of tags.toReversed()) next = (tag.at = Math.min(tag.at, next)) - size;
  }

  function drawOn(drawing, x) {
    const { axis: [low, high, name], range: [bottom, top], stops, digits, curves, shortNames } = valuesOf(drawing);
    const [stop, area] = [nearest(stops, x), drawing.closest(".area")];
    const share = (stops[stop] - low) / (high - low);
    const [height, size] = [area.clientHeight, TAG_EM * parseFloat(getComputedStyle(area).fontSize)];
    const hair = make("div", "crosshair");
    hair.style.left = `${100 * share}%`;
    hair.append(make("p", "place", `${name} = ${String(stops[stop]).replace("-", "−")}`));
    const tags = curves
      .map(([label, look, values], i) => ({ label, short: shortNames[i], look, value: values[stop], wanted: (height * (top - values[stop])) / (top - bottom) }))
      .sort((first, second) => first.wanted - second.wanted);
    // Many colours cannot be told apart, so each value then bears its curve's number.
    const isCrowded = tags.length > 5;
    const perColumn = Math.max(1, Math.floor(height / size));
    for (let column = 0; column * perColumn < tags.length; column++) {
      const own = tags.slice(column * perColumn, (column + 1) * perColumn);
      stack(own, height, size);
      for (const { label, short, look, value, at } of own) {
        const tag = hair.appendChild(make("p", `tag ${look}`, written(value, digits)));
        tag.dataset.name = label;
        if (isCrowded) tag.prepend(make("span", "whose", short));
        Object.assign(tag.style, { top: `${at}px`, [share > 0.6 ? "right" : "left"]: `${0.3 + 5 * column}em` });
      }
    }
    return area.appendChild(hair);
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
    if (document.querySelector(".mode-present, .room.leads")) return drawOn(drawing, x).classList.add("alone");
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
