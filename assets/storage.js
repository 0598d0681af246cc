// The browser's stores: one that all tabs share, and one for this tab that outlasts a reload.
// An embedded page may be denied both, and a disk may be full; then memory stands in.
(window.irt ??= {}).storage = (() => {
  const UNSAVED = "This browser would not save your work. Export it before you close this tab.";
  const OF_THIS_TAB = "@tab";
  const unsaved = new Map();
  const ofThisTab = new Map();
  const named = (key = "") => `irt-explorer:${irt.site.prefix}${key}`;
  let database, isAskedToKeep;

  const finished = (request) =>
    new Promise((resolve, reject) => {
      request.onsuccess = request.oncomplete = () => resolve(request.result);
      request.onerror = request.onabort = () => reject(request.error);
    });

  async function open(mode) {
    if (!database) {
      const opening = indexedDB.open(named());
      opening.onupgradeneeded = () => opening.result.createObjectStore("documents");
      database = finished(opening);
    }
    return (await database).transaction("documents", mode).objectStore("documents");
  }

  async function save(store) {
    const saving = [...unsaved];
    // Only the static site asks, and only once there is work to lose, since Firefox puts the question to the user.
    if ("packs" in irt.site) isAskedToKeep ??= navigator.storage?.persist?.().catch(() => false);
    try {
      for (const [key, value] of saving) value ? store.put(value, key) : store.delete(key);
      await finished(store.transaction);
      for (const [key, value] of saving) if (unsaved.get(key) === value) unsaved.delete(key);
    } catch {
      irt.stage.set({ warning: UNSAVED });
    }
  }

  function recall(key) {
    try {
      return ofThisTab.has(key) ? ofThisTab.get(key) : JSON.parse(sessionStorage.getItem(named(key)));
    } catch {
      return null;
    }
  }

  function remember(key, value) {
    ofThisTab.set(key, value);
    try {
      sessionStorage.removeItem(named(key));
      if (value) sessionStorage.setItem(named(key), JSON.stringify(value));
    } catch {
      // It then lasts until the next reload.
    }
  }

  return {
    named,
    recall,
    remember,
    // A key that holds this mark goes to the tab's own store.
    OF_THIS_TAB,
    // No other tab can write between the reads and the writes of `work`. Putting nothing deletes.
    async transact(mode, work) {
      const store = await open(mode).catch(() => null);
      const shared = (key) => (unsaved.has(key) || !store ? unsaved.get(key) : finished(store.get(key)).catch(() => undefined));
      const get = (key) => (key.includes(OF_THIS_TAB) ? recall(key) : shared(key));
      const result = await work(get, (key, value) => (key.includes(OF_THIS_TAB) ? remember(key, value) : unsaved.set(key, value)));
      if (mode === "readwrite" && unsaved.size) await save(store);
      return result;
    },
  };
})();
