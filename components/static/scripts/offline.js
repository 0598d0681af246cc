// The service worker. The build adds a call of this function, so each new build is a new worker.
// deno-lint-ignore no-unused-vars
function keepOffline({ files, paths, page }) {
  const PATIENCE_MS = 3000;
  const worker = /** @type {any} */ (self);
  const { scope } = worker.registration;
  const addresses = files.map((file) => scope + file);
  // Named after its folder, since other sites may share the host.
  const store = () => caches.open(`irt-explorer ${scope}`);

  async function keep(cache, address) {
    if (await cache.match(address)) return;
    const reply = await fetch(address);
    // Some hosts answer with a page where a file is missing.
    if (!reply.ok || reply.headers.get("Content-Type")?.includes("html")) throw new Error(`Not fetched: ${address}`);
    await cache.put(address, reply);
  }

  async function install() {
    const cache = await store();
    await Promise.all(addresses.map((address) => keep(cache, address)));
    await worker.skipWaiting();
  }

  async function activate() {
    const cache = await store();
    for (const kept of await cache.keys()) if (!addresses.includes(kept.url)) await cache.delete(kept);
    await worker.clients.claim();
  }

  // The host's page comes first, so that a new build shows on the very next visit.
  async function newestPage(url) {
    const late = new Promise((resolve) => setTimeout(resolve, PATIENCE_MS));
    const reply = await Promise.race([fetch(url, { cache: "no-cache", redirect: "manual" }).catch(() => null), late]);
    if (reply && reply.status < 500) return reply;
    return new Response(page.replace("$root", () => scope), { headers: { "Content-Type": "text/html" } });
  }

  worker.oninstall = (event) => event.waitUntil(install());
  worker.onactivate = (event) => event.waitUntil(activate());
  worker.onfetch = (event) => {
    const { url, mode } = event.request;
    const path = `/${url.slice(scope.length).replace(/\/?(index\.html)?([?#].*)?$/, "")}`;
    if (addresses.includes(url)) event.respondWith(store().then(async (cache) => (await cache.match(url)) ?? fetch(url)));
    else if (mode === "navigate" && paths.includes(path)) event.respondWith(newestPage(url));
  };
}
