// Fills elements with Plotly graphs (components/plots/plotly.py). Plotly's script is large, so it is fetched
// on first use.
(window.irt ??= {}).graphs = (() => {
  const darkSystem = matchMedia("(prefers-color-scheme: dark)");
  const NARROW = 480;
  let loading, filled = [];

  function isDark() {
    const { theme } = document.documentElement.dataset;
    return theme ? theme === "dark" : darkSystem.matches;
  }

  function load() {
    if (window.Plotly) return Promise.resolve();
    const add = (src) => new Promise((onload, onerror) => document.head.append(Object.assign(document.createElement("script"), { src, onload, onerror })));
    return (loading ??= irt.transport.plotlyAddress().then(add).catch((error) => ((loading = undefined), Promise.reject(error))));
  }

  function draw() {
    for (const holder of filled) {
      const figures = JSON.parse(holder.dataset.figures);
      const { data, layout } = figures[isDark() ? "dark" : "light"];
      const below = { legend: { ...layout.legend, orientation: "h", yref: "container", y: 0, yanchor: "bottom" }, font: { ...layout.font, size: 12 } };
      Plotly.react(holder, data, { ...layout, ...(holder.clientWidth < NARROW && below), uirevision: "kept" }, figures.config);
    }
  }

  darkSystem.addEventListener("change", () => window.Plotly && draw());
  return {
    isDark,
    fill(root) {
      filled = [...root.querySelectorAll("[data-figures]")];
      if (filled.length) load().then(draw, () => irt.stage.set({ notice: "The graph could not be fetched. Try again." }));
    },
    release() {
      for (const holder of filled.splice(0)) window.Plotly?.purge(holder);
    },
  };
})();
