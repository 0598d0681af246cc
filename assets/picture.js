// Copies part of the page into one plain SVG, which slide and drawing programs can open:
// no CSS, no HTML inside it, and every position in pixels.
(window.irt ??= {}).picture = (() => {
  const PAINT = ["fill", "fill-opacity", "stroke", "stroke-width", "stroke-dasharray", "stroke-linejoin", "stroke-linecap", "opacity"];
  const TALLEST = 2400;
  const LEFT_OUT = ".tools, .unseen, .tabs, button:not(.content), .not-pictured, .crosshair";

  function add(parent, tag, attributes, text) {
    const node = parent.appendChild(document.createElementNS("http://www.w3.org/2000/svg", tag));
    for (const [name, value] of Object.entries(attributes)) {
      node.setAttribute(name, typeof value === "number" ? value.toFixed(1) : value);
    }
    // XML cannot hold every character that a name can.
    if (text) node.textContent = text.toWellFormed().replace(/[\0-\x08\v\f\x0e-\x1f\ufffe\uffff]/g, "");
    return node;
  }

  const boxOf = ({ x, y, width, height }) => ({ x, y, width, height });
  const clipped = (parent, box) => add(parent, "svg", { ...boxOf(box), viewBox: Object.values(boxOf(box)).join(" ") });

  function addText(parent, text, box, style, fill = style.color) {
    const y = box.y + box.height / 2 + 0.35 * parseFloat(style.fontSize);
    const font = { "font-size": style.fontSize, "font-weight": style.fontWeight };
    add(parent, "text", { x: box.x, y, fill, ...font }, text);
  }

  // SVG does not wrap text, so each line that the browser made becomes a text of its own.
  function addLines(parent, node, style) {
    const range = document.createRange();
    const lines = [];
    for (const word of node.data.matchAll(/[^\s-]+-?\s*|-/g)) {
      range.setStart(node, word.index);
      range.setEnd(node, word.index + word[0].trimEnd().length);
      const box = range.getClientRects()[0];
      if (box && box.y === lines.at(-1)?.box.y) lines.at(-1).text += word[0];
      else if (box) lines.push({ box, text: word[0] });
    }
    for (const { box, text } of lines) addText(parent, text.trimEnd(), box, style);
  }

  function addShape(parent, node, style) {
    const paint = Object.fromEntries(PAINT.map((name) => [name, style.getPropertyValue(name)]));
    const matrix = node.getScreenCTM();
    const place = (x, y) => new DOMPoint(x, y).matrixTransform(matrix);
    const point = (x, y) => `${place(x, y).x.toFixed(1)} ${place(x, y).y.toFixed(1)}`;
    if (node.tagName === "path") {
      const d = node.getAttribute("d").replace(/(-?\d+) (-?\d+)/g, (_, x, y) => point(+x, +y));
      return d && add(parent, "path", { d, ...paint });
    }
    const { x, y, width, height } = node.getBBox();
    const box = { x: place(x, y).x, y: place(x, y).y, width, height };
    if (node.tagName === "text") return addText(parent, node.textContent, box, style, style.fill);
    if (node.tagName === "line") return add(parent, "path", { d: `M${point(x, y)}L${point(x + width, y + height)}`, ...paint });
    return add(parent, "rect", { ...box, rx: node.tagName === "circle" ? width / 2 : node.rx.baseVal.value, ...paint });
  }

  function copy(parent, node) {
    const style = getComputedStyle(node);
    if (style.display === "none" || style.visibility === "hidden" || node.matches(LEFT_OUT)) return;
    if (node.matches("path, line, rect, circle, text")) return addShape(parent, node, style);
    const box = node.getBoundingClientRect();
    if (node.matches("input, select")) {
      const text = node.selectedOptions?.[0]?.text ?? node.value;
      return addText(clipped(parent, box), text, { ...boxOf(box), x: box.x + parseFloat(style.paddingLeft) }, style);
    }
    if (node instanceof HTMLElement && style.backgroundColor !== "rgba(0, 0, 0, 0)") {
      const rx = Math.min(parseFloat(style.borderRadius), box.height / 2);
      add(parent, "rect", { ...boxOf(box), rx, fill: style.backgroundColor });
    }
    let inner = parent;
    if (node.matches("svg.paths:not(.over)")) inner = clipped(parent, node.closest(".area").getBoundingClientRect());
    else if (node.matches(".scrolling")) inner = clipped(parent, box);
    // The browser lays out what is folded away, too.
    for (const child of node.matches("details:not([open])") ? [node.firstChild] : node.childNodes) {
      if (child.nodeType === Node.TEXT_NODE) addLines(inner, child, style);
      else copy(inner, child);
    }
  }

  // Makes the page as tall as its lists need, within reason. False if one is still cut off.
  function unroll(stage, parts) {
    const lists = parts.flatMap((part) => [...part.querySelectorAll(".scrolling")]);
    const hidden = () => Math.max(0, ...lists.map((list) => list.scrollHeight - list.clientHeight));
    for (let tries = 0; tries < 12 && hidden() > 1; tries++) {
      stage.style.minHeight = `${Math.min(TALLEST, stage.offsetHeight + hidden() + 8)}px`;
    }
    return hidden() <= 1;
  }

  return (parts, caption) => {
    const stage = parts[0].closest(".stage");
    document.documentElement.classList.add("pictured");
    if (!unroll(stage, parts)) caption += " The list goes on beyond the picture; the CSV has all of it.";
    const boxes = parts.map((part) => part.getBoundingClientRect());
    const [left, top] = ["left", "top"].map((side) => Math.min(...boxes.map((box) => box[side])));
    const [right, bottom] = ["right", "bottom"].map((side) => Math.max(...boxes.map((box) => box[side])));
    const footer = Object.assign(document.createElement("p"), { className: "picture-caption", textContent: caption });
    Object.assign(document.body.appendChild(footer).style, { left: `${left}px`, top: `${bottom}px`, width: `${right - left}px` });
    const whole = { x: left, y: top, width: right - left, height: footer.getBoundingClientRect().bottom - top };
    const svg = clipped(document.createElement("div"), whole);
    const page = getComputedStyle(document.body);
    for (const name of ["x", "y"]) svg.removeAttribute(name);
    svg.setAttribute("font-family", page.fontFamily);
    add(svg, "rect", { ...whole, fill: page.backgroundColor });
    for (const part of [...parts, footer]) copy(svg, part);
    footer.remove();
    stage.style.minHeight = "";
    document.documentElement.classList.remove("pictured");
    return new XMLSerializer().serializeToString(svg);
  };
})();
