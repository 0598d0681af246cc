// What the browser keeps for the user: documents (as the server wrote them), their earlier
// versions for Undo, and the files that they came from.
(window.irt ??= {}).documents = (() => {
  const UNDO_DEPTH = 100;
  const files = new Map();
  const earlier = {};
  const unsaved = {};
  let database;

  const finished = (request) =>
    new Promise((resolve, reject) => {
      request.onsuccess = request.oncomplete = () => resolve(request.result);
      request.onerror = request.onabort = () => reject(request.error);
    });

  async function store(mode) {
    if (!database) {
      const opening = indexedDB.open(`irt-explorer:${irt.requests.site.prefix}`);
      opening.onupgradeneeded = () => opening.result.createObjectStore("documents");
      database = finished(opening);
    }
    return (await database).transaction("documents", mode).objectStore("documents");
  }

  async function read(name) {
    if (name in unsaved) return unsaved[name];
    const record = await store("readonly").then((all) => finished(all.get(name))).catch(() => null);
    for (const [key, kept] of record?.files ?? []) files.set(key, { files: kept, keep: true });
    return record?.text ?? "";
  }

  async function save(name, text) {
    unsaved[name] = text;
    const named = [...files].filter(([key, entry]) => entry.keep && text.includes(key));
    try {
      const all = await store("readwrite");
      all.put({ text, files: named.map(([key, entry]) => [key, entry.files]) }, name);
      await finished(all.transaction);
      delete unsaved[name];
    } catch {
      irt.stage.set({ warning: "This browser would not save your work. Export it before you close this tab." });
    }
  }

  return {
    async readAll(names) {
      return Object.fromEntries(await Promise.all(names.map(async (name) => [name, await read(name)])));
    },
    async writeAll(texts) {
      for (const [name, text] of Object.entries(texts)) {
        const before = await read(name);
        if (before === text) continue;
        earlier[name] = [...(earlier[name] ?? []), before].slice(-UNDO_DEPTH);
        await save(name, text);
      }
    },
    async undo(name) {
      if (!earlier[name]?.length) return false;
      await save(name, earlier[name].pop());
      return true;
    },
    // Files that are not to be kept, such as pupils' responses, last only as long as the tab.
    hold(chosen, keep) {
      const key = `files-${crypto.getRandomValues(new Uint32Array(2)).join("")}`;
      files.set(key, { files: chosen, keep });
      return key;
    },
    filesOf: (key) => files.get(key)?.files ?? [],
  };
})();
