// Mounts the stage, as Dash does on a server.
(() => {
  // Fixed, since the address changes from page to page.
  const base = document.querySelector("base");
  base.href = document.baseURI;
  const root = document.getElementById("stage");
  if (location.protocol === "file:") {
    root.textContent = "This folder works only on the web. Upload it to a course site or any other host, and open it there.";
    return;
  }
  // A host that was asked for index.html by name may not find it otherwise.
  const pageName = location.pathname.endsWith("/index.html") ? "index.html" : "";
  const built = JSON.parse(document.getElementById("site").textContent);
  const site = { ...built, prefix: new URL(base.href).pathname, pageName };
  ReactDOM.createRoot(root).render(React.createElement(irt_explorer.Stage, { site }));

  function prepareFor({ target }) {
    if (target.closest?.("[data-task], .chooser")) irt.toWorker.warmUp();
    // It may be about to be copied, or opened in another tab.
    const link = target.closest?.("a[href^='./']");
    link?.setAttribute("href", irt.toWorker.asFolder(link.getAttribute("href")));
  }
  for (const type of ["pointerover", "pointerdown", "focusin"]) document.addEventListener(type, prepareFor);
})();
