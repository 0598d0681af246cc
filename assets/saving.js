// Saves what the server made, or what is on the screen, as a file.
(window.irt ??= {}).saving = (() => {
  function download(name, blob) {
    const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(blob), download: name });
    link.click();
    setTimeout(URL.revokeObjectURL, 60_000, link.href);
  }

  // These two run inside the exported file.
  function keepSlidersAlive(trees) {
    const stage = document.querySelector(".stage");
    const sweeps = new Map(trees.map(([slider, tree]) => [slider, irt.draw.rows(tree)]));
    const [root, [first]] = [ReactDOM.createRoot(stage), sweeps.values()];
    root.render(first(0));
    // The file holds the sliders' positions alone, so their boxes take no typed value.
    document.addEventListener("beforeinput", (event) => event.preventDefault());
    document.addEventListener("input", ({ target }) => {
      if (!(target instanceof HTMLInputElement && target.dataset.slider)) return;
      irt.draw.forgetTyping();
      target.inUse = true;
      stage.toggleAttribute("data-moving", Number(target.value) !== Number(target.dataset.held));
      root.render((sweeps.get(target.dataset.slider) ?? first)(1 + irt.draw.positionOf(target)));
    });
  }
  const ownScripts = (pattern) => [...document.scripts].map(({ src }) => src).filter((src) => pattern.test(src));

  async function textOf(address) {
    const reply = await fetch(address);
    if (!reply.ok) throw new Error(`Not fetched: ${address}`);
    return reply.text();
  }

  async function standalone(name, tree, kind) {
    const isView = kind !== "report";
    const page = document.implementation.createHTMLDocument(name.replace(/\.html$/, ""));
    const add = (parent, tag, props) => parent.appendChild(Object.assign(page.createElement(tag), props));
    page.documentElement.lang = "en";
    page.documentElement.dataset.theme = "light";
    page.head.insertAdjacentElement("afterbegin", page.createElement("meta")).setAttribute("charset", "utf-8");
    add(page.head, "meta", { name: "viewport", content: "width=device-width, initial-scale=1" });
    const rules = [...document.styleSheets].flatMap((sheet) => [...sheet.cssRules]);
    add(page.head, "style", { textContent: rules.map((rule) => rule.cssText).join("\n") });
    const stage = add(page.body, "div", { className: `stage standalone ${{ report: "printable", slide: "mode-embed mode-deck" }[kind] ?? ""}` });
    if (!isView) {
      const holder = document.createElement("div");
      const root = ReactDOM.createRoot(holder);
      ReactDOM.flushSync(() => root.render(irt.draw.rows(tree)(0)));
      stage.append(...holder.cloneNode(true).childNodes);
      root.unmount();
    }
    const file = () => new Blob(["<!DOCTYPE html>", page.documentElement.outerHTML], { type: "text/html" });
    if (!isView) return file();
    const needed = ownScripts(/\/(react|react-dom|draw)[@.][^/]*$/);
    // With every < escaped, no label can end the script.
    const trees = kind === "slide" ? tree.slice(2).map(([_, props, own]) => [props["data-sweep"], own]) : [["", tree]];
    const start = `(${keepSlidersAlive})(${JSON.stringify(trees).replaceAll("<", "\\u003c")}); (${irt.leaveKeysToTheDeck})()`;
    for (const textContent of [...(await Promise.all(needed.map(textOf))), start]) add(page.body, "script", { textContent });
    return file();
  }

  async function asPng(svg) {
    const image = Object.assign(new Image(), { src: `data:image/svg+xml,${encodeURIComponent(svg)}` });
    await image.decode();
    const canvas = Object.assign(document.createElement("canvas"), { width: 2 * image.width, height: 2 * image.height });
    canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
    return new Promise((resolve) => canvas.toBlob(resolve));
  }

  return {
    async save({ name, content, tree, kind }) {
      const bytes = () => new Blob([Uint8Array.from(atob(content), (letter) => letter.charCodeAt(0))]);
      const failed = () => irt.stage.set({ notice: "A part of that file could not be fetched. Try again." });
      if (tree) await standalone(name, tree, kind).then((page) => download(name, page), failed);
      else download(name, bytes());
    },
    // The preview of a slide is the file that would be saved, so it needs no server and cannot touch this tab's work.
    async preview(dialog) {
      const box = dialog.querySelector("[data-preview]");
      if (!box) return;
      const wanted = box.dataset.preview;
      const page = await (await standalone("Slide", ["div", {}, ["div", {}, JSON.parse(wanted)]], "slide")).text();
      if (box.dataset.preview !== wanted) return;
      const frame = Object.assign(document.createElement("iframe"), { sandbox: "allow-scripts", inert: true, title: "Slide", srcdoc: page });
      frame.style.scale = String(box.clientWidth / 960);
      box.replaceChildren(frame);
    },
    async picture(name, caption) {
      irt.stage.set({ dialog: null });
      const svg = irt.picture([...document.querySelectorAll(".panels, .readout")], caption);
      download(name, name.endsWith(".png") ? await asPng(svg) : new Blob([svg], { type: "image/svg+xml" }));
    },
  };
})();
