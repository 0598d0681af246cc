// Turns a tree from the server (components/live/nodes.py) into React elements.
// Exported HTML files carry this file too, so it depends on React alone.
(window.irt ??= {}).draw = (() => {
  const { createElement, useLayoutEffect, useRef } = React;
  // As components/plots/packing.py has them.
  const [UNITS, PEN_UP, ZERO, ESCAPE] = [4800, -9999, 80, 126];
  // In units: a quarter of a pixel on a plot that fills a screen.
  const TOLERANCE = 2;

  // A function from a row to its places. A single row stands for all.
  function unpack({ points, letters, large }) {
    const places = new Int16Array(letters.length);
    for (let i = 0, next = 0, step = 0, place = PEN_UP; i < letters.length; i++) {
      const code = letters.charCodeAt(i);
      places[i] = place += step += code === ESCAPE ? large[next++] : code - ZERO;
    }
    return points < places.length ? (row) => places.subarray(row * points, (row + 1) * points) : places;
  }

  // Stroking costs by the point, so those that lie on a straight run are left out. A run goes on while some
  // slope from its start, between `low` and `high`, passes all its points.
  function path(xs, ys) {
    let text = "", start = -1, low = 0, high = 0;
    for (let i = 0; i < xs.length; i++) {
      if (xs[i] === PEN_UP || ys[i] === PEN_UP) {
        start = -1;
        continue;
      }
      if (start >= 0) {
        const [run, rise] = [Math.abs(xs[i] - xs[start]), ys[i] - ys[start]];
        [low, high] = [Math.max(low, (rise - TOLERANCE) / run), Math.min(high, (rise + TOLERANCE) / run)];
        const goesOn = (xs[i + 1] - xs[i]) * (xs[i] - xs[start]) > 0 && xs[i + 1] !== PEN_UP && ys[i + 1] !== PEN_UP;
        const slope = (ys[i + 1] - ys[start]) / Math.abs(xs[i + 1] - xs[start]);
        if (goesOn && low <= slope && slope <= high) continue;
      }
      text += `${start < 0 ? "M" : "L"}${xs[i]} ${ys[i]}`;
      [start, low, high] = [i, -Infinity, Infinity];
    }
    return text;
  }

  const dots = (xs, ys) => Array.from(xs, (x, i) => `M${x} ${ys[i]}L${x} ${ys[i]}`).join("");

  // A transform moves a mark without its text being laid out again.
  function spot([x], [y]) {
    if (Math.max(Math.abs(x - UNITS / 2), Math.abs(y - UNITS / 2)) > 0.501 * UNITS) return { display: "none", transform: "" };
    const [across, down] = [x, y].map((place) => Math.round((10_000 * Math.min(Math.max(place, 0), UNITS)) / UNITS) / 100);
    return { display: "", transform: `translate(${across}%, ${down}%)` };
  }

  // Shows the server's value, except while someone is typing in it or moving it.
  function Field({ tag, value, ...props }) {
    const ref = useRef();
    useLayoutEffect(() => {
      const field = ref.current;
      if (value !== undefined && !field.inUse && field.value !== String(value)) field.value = value;
    });
    return createElement(tag, { ...props, ref });
  }

  const isLive = (part) => typeof part === "function";
  const at = (part, row) => (isLive(part) ? part(row) : part);

  // The props that hold packed places: what each becomes, under which name, and how that is put on an element.
  const PLACED = {
    d: { shape: path, name: "d", put: (element, d) => element.setAttribute("d", d) },
    at: { shape: spot, name: "style", put: (element, style) => Object.assign(element.style, style) },
  };
  const compileValue = (value) => (value?.rows ? (row) => value.rows[row] : value);

  // Curves and marks are most of what moves, so they are put in place directly, and React need not look at a plot.
  function compilePlaces({ shape, name, put }, { x, y, first, count }, sweep) {
    let [xs, ys] = [unpack(x), unpack(y)];
    if (count !== undefined) {
      const [from, length] = [first, count].map(compileValue);
      const taken = (seats) => (row) => seats.subarray(at(from, row), at(from, row) + at(length, row));
      [xs, ys, shape] = [taken(xs), taken(ys), dots];
    }
    if (!isLive(xs) && !isLive(ys)) return { [name]: shape(xs, ys) };
    let shown;
    const move = () => shown && put(shown, shape(at(xs, sweep.row), at(ys, sweep.row)));
    sweep.movers.push(move);
    return { ref: (element) => void ((shown = element), move()) };
  }

  // What never changes becomes an element once, so React skips it in every later frame.
  function compile(node, sweep) {
    if (!Array.isArray(node)) return compileValue(node);
    const [tag, { d, at: spotted, ...given }, ...nodes] = node;
    const props = Object.entries(given).map(([name, value]) => [name, compileValue(value)]);
    const placed = d || spotted ? compilePlaces(PLACED[d ? "d" : "at"], d ?? spotted, sweep) : {};
    const children = nodes.map((child) => compile(child, sweep));
    const isField = ["input", "select", "textarea"].includes(tag);
    const build = (row) => {
      const values = { ...placed };
      for (const [name, value] of props) values[name] = at(value, row);
      const content = children.map((child) => at(child, row));
      if (values["data-rows"] && irt.rows) return createElement(irt.rows.Place, values, ...content);
      return createElement(isField ? Field : tag, isField ? { ...values, tag } : values, ...content);
    };
    return props.some(([, value]) => isLive(value)) || children.some(isLive) ? build : build(0);
  }

  return {
    // A function from a row to the elements that show it. If they are on the page, it moves their curves and marks.
    rows(tree) {
      const sweep = { row: 0, movers: [] };
      const compiled = compile(tree, sweep);
      return (row) => {
        sweep.row = row;
        for (const move of sweep.movers) move();
        return at(compiled, row);
      };
    },
    // What was typed and never used gives way to the next frame.
    forgetTyping() {
      for (const field of document.querySelectorAll("input, textarea")) field.inUse = false;
    },
    positionOf: (range) => Math.round((range.value - range.min) / range.step),
  };
})();
