// Turns a tree from the server (components/live/nodes.py) into React elements.
// Exported HTML files carry this file too, so it depends on React alone.
(window.irt ??= {}).draw = (() => {
  const { createElement, useLayoutEffect, useRef } = React;
  const PEN_UP = -9999;

  function unpack(differences) {
    let step = 0, value = 0;
    return differences.map((difference) => (value += step += difference));
  }

  function path(xs, ys) {
    let text = "", pen = "M";
    for (let i = 0; i < xs.length; i++) {
      if (xs[i] === PEN_UP || ys[i] === PEN_UP) {
        pen = "M";
      } else {
        text += `${pen}${xs[i]} ${ys[i]}`;
        pen = "L";
      }
    }
    return text;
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

  function compileValue(value) {
    if (value?.rows) return (row) => (value.unit ? value.rows[row] + value.unit : value.rows[row]);
    if (!value?.x) return value;
    const line = (row) => path(...[value.x, value.y].map((rows) => unpack(rows[row] ?? rows[0])));
    return value.x.length > 1 || value.y.length > 1 ? line : line(0);
  }

  // What never changes becomes an element once, so React skips it in every later frame.
  function compile(node) {
    if (!Array.isArray(node)) return compileValue(node);
    const [tag, given, ...nodes] = node;
    const props = Object.entries(given).map(([name, value]) => [name, compileValue(value)]);
    const children = nodes.map(compile);
    const isField = ["input", "select", "textarea"].includes(tag);
    const build = (row) => {
      const values = Object.fromEntries(props.map(([name, value]) => [name, at(value, row)]));
      const content = children.map((child) => at(child, row));
      return createElement(isField ? Field : tag, isField ? { ...values, tag } : values, ...content);
    };
    return props.some(([, value]) => isLive(value)) || children.some(isLive) ? build : build(0);
  }

  return {
    // A function from a row to the elements that show it.
    rows(tree) {
      const compiled = compile(tree);
      return (row) => at(compiled, row);
    },
    // What was typed and never used gives way to the next frame.
    forgetTyping() {
      for (const field of document.querySelectorAll("input, textarea")) field.inUse = false;
    },
    positionOf: (range) => Math.round((range.value - range.min) / range.step),
  };
})();
