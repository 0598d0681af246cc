// What the pen and a sketch share: where a pointer is in a plot's own coordinates, and lines that follow it.
(window.irt ??= {}).tracing = (() => {
  const UNITS = 4800;
  const make = (tag, attributes) => {
    const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    return element;
  };

  // A place is a pair of shares of the plot, from its left and from its foot.
  function plotAt(area) {
    const [left, right, foot, top] = area.querySelector(".drawing").dataset.axes?.split(" ").map(Number) ?? [];
    const box = area.getBoundingClientRect();
    return {
      name: area.closest(".plot").id.slice("plot-".length),
      size: [box.width, box.height],
      placeOf: ({ clientX, clientY }) => [(clientX - box.left) / box.width, (box.bottom - clientY) / box.height],
      valuesAt: ([across, up]) => [left + across * (right - left), foot + up * (top - foot)],
      placeAt: ([x, y]) => [(x - left) / (right - left), (y - foot) / (top - foot)],
    };
  }

  // A line above the plot, which React knows nothing of. In its places, null lifts the pen.
  function line(area, look, kind) {
    const layer = area.appendChild(make("svg", { class: `paths over ${kind}`, viewBox: `0 0 ${UNITS} ${UNITS}`, preserveAspectRatio: "none", "aria-hidden": true }));
    const path = layer.appendChild(make("path", { class: look, d: "" }));
    const step = (place, i, all) => (place ? `${all[i - 1] ? "L" : "M"}${Math.round(UNITS * place[0])} ${Math.round(UNITS * (1 - place[1]))}` : "");
    return { layer, show: (places) => path.setAttribute("d", places.map(step).join("")) };
  }

  // Follows the pointer that has just been pressed, and no other, until it lifts or the browser takes it.
  function follow(press, { move, lift }) {
    const stop = new AbortController();
    const on = (type, listener) => document.addEventListener(type, (event) => event.pointerId === press.pointerId && listener(event), { signal: stop.signal });
    on("pointermove", move);
    on("pointerup", move);
    for (const type of ["pointerup", "pointercancel"]) on(type, () => (stop.abort(), lift()));
    move(press);
  }

  // The plot that a press is meant to draw on. assets/pen.css lays a sheet over it, so nothing in it is dragged.
  const sheetOf = (event) => (event.isPrimary && !event.button && event.target.matches("main .area") ? event.target : null);

  return { plotAt, line, follow, sheetOf };
})();
