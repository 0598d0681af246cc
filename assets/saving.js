// Saves what the server made, or what is on the screen, as a file.
(window.irt ??= {}).saving = (() => {
  function download(name, blob) {
    const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(blob), download: name });
    link.click();
    setTimeout(URL.revokeObjectURL, 60_000, link.href);
  }

  // Runs inside the exported file.
  function keepOneSliderAlive(tree) {
    const rows = irt.draw.rows(tree);
    const root = ReactDOM.createRoot(document.querySelector(".stage"));
    root.render(rows(0));
    addEventListener("input", ({ target }) => {
      if (!target.dataset.slider) return;
      target.inUse = true;
      root.render(rows(1 + irt.draw.positionOf(target)));
    });
  }

  async function standalone(name, tree, slider) {
    const page = document.implementation.createHTMLDocument(name.replace(/\.html$/, ""));
    const add = (parent, tag, props) => parent.appendChild(Object.assign(page.createElement(tag), props));
    page.documentElement.lang = "en";
    page.documentElement.dataset.theme = "light";
    page.head.prepend(page.createElement("meta"));
    page.head.firstChild.setAttribute("charset", "utf-8");
    add(page.head, "meta", { name: "viewport", content: "width=device-width, initial-scale=1" });
    const rules = [...document.styleSheets].flatMap((sheet) => [...sheet.cssRules]);
    add(page.head, "style", { textContent: rules.map((rule) => rule.cssText).join("\n") });
    const stage = add(page.body, "div", { className: `stage standalone ${slider ? "" : "printable"}` });
    if (slider) {
      const needed = [...document.scripts].filter(({ src }) => /\/(react(-dom)?@[^/]*|draw\.js[^/]*)$/.test(src));
      const sources = await Promise.all(needed.map(async ({ src }) => (await fetch(src)).text()));
      // With every < escaped, no label can end the script.
      sources.push(`(${keepOneSliderAlive})(${JSON.stringify(tree).replaceAll("<", "\\u003c")})`);
      for (const textContent of sources) add(page.body, "script", { textContent });
    } else {
      const holder = document.createElement("div");
      const root = ReactDOM.createRoot(holder);
      ReactDOM.flushSync(() => root.render(irt.draw.rows(tree)(0)));
      stage.append(...holder.cloneNode(true).childNodes);
      root.unmount();
    }
    return new Blob(["<!DOCTYPE html>", page.documentElement.outerHTML], { type: "text/html" });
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
      download(name, tree ? await standalone(name, tree, kind === "view") : bytes());
    },
    async picture(name, caption) {
      irt.stage.set({ dialog: null });
      const svg = irt.picture([...document.querySelectorAll(".panels, .readout")], caption);
      download(name, name.endsWith(".png") ? await asPng(svg) : new Blob([svg], { type: "image/svg+xml" }));
    },
  };
})();
