// Turns a tree from the server (components/live/nodes.py) into React elements, and moves them from row to row.
// Exported HTML files carry this file too, so it depends on React alone.
(window.irt ??= {}).draw = (() => {
  const { createElement } = React;
  // As components/plots/packing.py has them.
  const [UNITS, PEN_UP, ZERO, ESCAPE] = [4800, -9999, 80, 126];
  // In units: a quarter of a pixel on a plot that fills a screen.
  const TOLERANCE = 2;
  // A text costs far more to change than a curve, and nobody reads 60 a second. Texts change at most this often.
  const TEXT_MS = 80;
  const FIELDS = ["input", "select", "textarea"];
  // What React takes a live text to be. No real text equals it, so the next frame's is always written.
  const PLACEHOLDER = "\0";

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
    if (Math.max(Math.abs(x - UNITS / 2), Math.abs(y - UNITS / 2)) > 0.501 * UNITS) return "";
    const [across, down] = [x, y].map((place) => Math.round((10_000 * Math.min(Math.max(place, 0), UNITS)) / UNITS) / 100);
    return `translate(${across}%, ${down}%)`;
  }

  const isLive = (part) => typeof part === "function";
  const at = (part, row) => (isLive(part) ? part(row) : part);
  const byRow = (value) => (value?.rows ? (row) => value.rows[row] : value);

  // What `shape` makes of packed places. A hand goes to and fro, so each row's is kept.
  function placed(shape, { x, y, first, count }) {
    let [xs, ys] = [unpack(x), unpack(y)];
    if (count !== undefined) {
      const [from, length] = [first, count].map(byRow);
      const taken = (seats) => (row) => seats.subarray(at(from, row), at(from, row) + at(length, row));
      [xs, ys, shape] = [taken(xs), taken(ys), dots];
    }
    const kept = [];
    return isLive(xs) || isLive(ys) ? (row) => (kept[row] ??= shape(at(xs, row), at(ys, row))) : shape(xs, ys);
  }

  // Each of these puts a value on an element. Null leaves the element fit for React to use again.
  const putText = (index) => (element, text) => text !== null && (element.childNodes[index].data = text);

  const putAttribute = (name) => (element, value) =>
    value === null || (value === false && !name.includes("-")) ? element.removeAttribute(name) : element.setAttribute(name, value);

  function putSpot({ style }, transform, before) {
    style.transform = transform;
    if (!transform || !before) style.display = transform === "" ? "none" : "";
  }

  // A field shows the server's value, except while someone is typing in it or moving it.
  function putValue(field, value) {
    if (value !== null && !field.inUse && field.value !== String(value)) field.value = value;
  }

  // A ref that keeps its element's `writers` at the sweep's row.
  function following(writers, sweep) {
    for (const writer of writers) if (isLive(writer.value)) (writer.isText ? sweep.texts : sweep.shapes).push(writer);
    return (element) => {
      for (const writer of writers) {
        if (!element) writer.put(writer.element, null);
        Object.assign(writer, { element, shown: undefined });
      }
      write(writers, sweep.row);
    };
  }

  function write(writers, row) {
    for (const writer of writers) {
      if (!writer.element) continue;
      const value = at(writer.value, row);
      if (value !== writer.shown) writer.put(writer.element, value, writer.shown);
      writer.shown = value;
    }
  }

  // React draws a tree once. What changes from row to row is written straight to the page.
  function compile(node, sweep) {
    if (!Array.isArray(node)) return node;
    const [tag, given, ...nodes] = node;
    const props = {}, writers = [];
    for (const [name, wired] of Object.entries(given)) {
      const value = name === "d" ? placed(path, wired) : name === "at" ? placed(spot, wired) : byRow(wired);
      if (name === "at") writers.push({ value, put: putSpot });
      else if (name === "value" && FIELDS.includes(tag)) writers.push({ value, put: putValue, isText: true });
      else if (isLive(value)) writers.push({ value, put: putAttribute(name === "className" ? "class" : name) });
      else props[name] = value;
    }
    // React makes a node of each child that is not empty.
    let index = 0;
    const children = nodes.map((child) => {
      if (child?.rows) writers.push({ value: byRow(child), put: putText(index), isText: true });
      if (child || child === 0) index++;
      return child?.rows ? PLACEHOLDER : compile(child, sweep);
    });
    if (writers.length) props.ref = following(writers, sweep);
    return createElement(props["data-rows"] && irt.rows ? irt.rows.Place : tag, props, ...children);
  }

  return {
    // A function from a row to the elements that show it. They are the same for all rows, and turn to the last one asked for.
    rows(tree) {
      const sweep = { row: 0, shapes: [], texts: [] };
      const elements = compile(tree, sweep);
      let pause;
      function writeTexts() {
        const { row, texts } = sweep;
        write(texts, row);
        pause = texts.length && setTimeout(() => (sweep.row === row ? (pause = 0) : writeTexts()), TEXT_MS);
      }
      return (row) => {
        sweep.row = row;
        write(sweep.shapes, row);
        if (!pause) writeTexts();
        return elements;
      };
    },
    // What was typed and never used gives way to the next frame.
    forgetTyping() {
      for (const field of document.querySelectorAll("input, textarea")) field.inUse = false;
    },
    positionOf: (range) => Math.round((range.value - range.min) / range.step),
  };
})();
