// Fetches the packs (../packs.py) once, and keeps them: in memory for further workers, and for visits offline.
(window.irt ??= {}).loading = (() => {
  const RETRY_MS = 2000;
  const loaded = new Map();
  // A plain-http site has none of this, and an embedded one may be denied it. Both work online all the same.
  const store = () => Promise.resolve().then(() => caches.open(`irt-explorer ${irt.site.base}`)).catch(() => null);

  async function download({ address, size }, onBytes) {
    const [url, cache] = [irt.site.base + address, await store()];
    const kept = await cache?.match(url);
    if (kept) return onBytes(size), kept.blob();
    const reply = await fetch(url);
    const chunks = [];
    for (let reader = reply.body.getReader(), part, count = 0; reply.ok && !(part = await reader.read()).done; ) {
      chunks.push(part.value);
      onBytes((count += part.value.length));
    }
    const pack = new Blob(chunks);
    if (reply.status >= 500) throw new TypeError("The host is away.");
    if (pack.size !== size) throw new RangeError(`${address} is missing or damaged.`);
    await cache?.put(url, new Response(pack)).catch(() => {});
    return pack;
  }

  async function insist(name, listeners) {
    try {
      return await download(irt.site.packs[name], listeners.onBytes);
    } catch (error) {
      if (error instanceof RangeError) throw (loaded.delete(name), error);
    }
    listeners.onAway();
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    return insist(name, listeners);
  }

  function packs(names, { onShare = (_) => {}, onAway }) {
    const counts = {};
    const total = names.reduce((sum, name) => sum + irt.site.packs[name].size, 0);
    const onBytes = (name) => (count) => onShare(Object.values(Object.assign(counts, { [name]: count })).reduce((a, b) => a + b) / total);
    for (const name of names) if (!loaded.has(name)) loaded.set(name, insist(name, { onBytes: onBytes(name), onAway }));
    return Promise.all(names.map((name) => loaded.get(name)));
  }

  async function register() {
    // The folder's address without its last slash lies outside a service worker's reach. Hosts redirect it for good,
    // and a browser that has once been told so follows that offline too.
    if (irt.site.prefix !== "/") await fetch(irt.site.base.slice(0, -1), { redirect: "manual" }).catch(() => {});
    await navigator.serviceWorker.register(`${irt.site.base}offline.js`);
  }

  return {
    packs,
    async unpackPlotly() {
      const pack = await download(irt.site.packs.plotly, () => {});
      const script = await new Response(pack.stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
      return URL.createObjectURL(new Blob([script], { type: "text/javascript" }));
    },
    keepOffline: () => store().then((cache) => cache && register()).catch(() => {}),
  };
})();
