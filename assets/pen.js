// The presenter's pen and spotlight (components/shell/pen.py). This draws a stroke only while it is made. It
// then goes into the scene, so that followers, links and exports have it.
(window.irt ??= {}).pen = (() => {
  const TOLERANCE_PX = 1;
  const MOST_POINTS = 150;
  const MARGIN = 0.2;
  const SPOT_PX = 70;
  const root = document.documentElement;
  const on = (type, listener) => document.addEventListener(type, listener);
  const take = (tool) => (tool ? (root.dataset.holds = tool) : delete root.dataset.holds);

  // Douglas and Peucker's way of leaving out the points that lie on a straight run.
  function thinned(places, size, tolerance) {
    if (places.length < 3) return places;
    const inPixels = (place) => place.map((share, axis) => (share - places[0][axis]) * size[axis]);
    const [dx, dy] = inPixels(places.at(-1));
    const gaps = places.map(inPixels).map(([x, y]) => {
      const along = Math.min(1, Math.max(0, (x * dx + y * dy) / (dx * dx + dy * dy) || 0));
      return Math.hypot(x - along * dx, y - along * dy);
    });
    const far = gaps.indexOf(Math.max(...gaps));
    if (gaps[far] <= tolerance) return [places[0], places.at(-1)];
    return [...thinned(places.slice(0, far + 1), size, tolerance), ...thinned(places.slice(far), size, tolerance).slice(1)];
  }

  // In shares of the plot, since a hidden plot keeps the scale of its axis to itself.
  const written = (plot, places) => [plot.name, ...places.flat().map((share) => share.toFixed(4))].join();

  // Each gives the line to show for the places passed so far, and the step that keeps it.
  const tools = {
    pen: {
      look: "pen marker",
      outline: (_, places) => [places[0], ...places],
      step(plot, places) {
        for (let tolerance = TOLERANCE_PX; ; tolerance *= 2) {
          const kept = thinned(places, plot.size, tolerance);
          if (kept.length <= MOST_POINTS) return { action: ["ink", written(plot, kept)] };
        }
      },
    },
    // It lies about the press, and a drag makes it larger.
    spotlight: {
      look: "thin marker",
      around(plot, places, directions) {
        const reach = Math.hypot(...plot.size.map((length, axis) => length * (places.at(-1)[axis] - places[0][axis])));
        const radius = Math.max(reach, Math.min(SPOT_PX, ...plot.size.map((length) => length / 3)));
        return directions.map((direction) => places[0].map((share, axis) => share + (radius * direction[axis]) / plot.size[axis]));
      },
      outline(plot, places) {
        const turn = Array.from({ length: 49 }, (_, k) => [Math.cos((k * Math.PI) / 24), Math.sin((k * Math.PI) / 24)]);
        return this.around(plot, places, turn);
      },
      step(plot, places) {
        return { action: ["spotlight", written(plot, this.around(plot, places, [[-1, -1], [1, 1]]))] };
      },
    },
  };

  on("pointerdown", (press) => {
    const [tool, area] = [tools[root.dataset.holds], irt.tracing.sheetOf(press)];
    if (!tool || !area) return;
    press.preventDefault();
    const [plot, line, places, seen] = [irt.tracing.plotAt(area), irt.tracing.line(area, tool.look, "wet"), [], irt.requests.seen()];
    irt.tracing.follow(press, {
      move(event) {
        places.push(plot.placeOf(event).map((share) => Math.min(1 + MARGIN, Math.max(-MARGIN, share))));
        line.show(tool.outline(plot, places));
      },
      lift() {
        line.layer.classList.add("sent");
        irt.requests.send({ ...tool.step(plot, places), seen });
      },
    });
  });

  on("click", ({ target, detail }) => {
    const tool = target.closest("button[data-tool]")?.dataset.tool;
    // Its key puts a tool down again.
    if (tool !== undefined && detail < 2) take(tool === root.dataset.holds && !detail ? "" : tool);
  });
  on("keydown", ({ key }) => key === "Escape" && !document.querySelector("dialog") && take(""));

  return {
    // A frame has come, which holds all strokes that were sent.
    refresh() {
      for (const layer of document.querySelectorAll(".wet.sent")) layer.remove();
      if (!document.querySelector("button[data-tool]")) take("");
    },
  };
})();
