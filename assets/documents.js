// The user's banks, fits and lesson drafts, as the server wrote them (components/live/documents.py).
//
// Opening something starts a new *copy*, and editing changes that copy. Each tab stays with the copy that it
// shows, and tabs that show the same one follow each other. A new tab takes the most recent. An example that a
// link opened (`byLink`) counts for less than the user's own work until she changes it. The store holds:
//   NAME, NAME/ID   a copy: {text, files}. Everybody starts on the first of these
//   copies:NAME     what is known of each, most recent first: {key, title, name, time, byLink, replaced, undo, merge}
//   undo:NAME/ID    an earlier text of a copy
// A lesson's examples lie on a *shelf* of their own, whose NAME is marked as this tab's. Nothing else sees them.
(window.irt ??= {}).documents = (() => {
  const MOST_COPIES = 30;
  const UNDO_DEPTH = 100;
  const UNDO_LETTERS = 40e6;
  const files = new Map();
  let otherTabs;

  const newId = () => crypto.getRandomValues(new Uint32Array(2)).join("");
  const copiesOf = async (get, name) => (await get(`copies:${name}`)) ?? [];
  const shelfOf = (key) => key.split("/")[0];
  const stayWith = (key) => irt.storage.remember(`copy:${shelfOf(key)}`, key);
  const keyOf = async (get, name) => irt.storage.recall(`copy:${name}`) ?? (await copiesOf(get, name)).find((copy) => !copy.byLink)?.key ?? name;
  const known = (copies, key) => copies.find((copy) => copy.key === key) ?? { key, undo: [] };

  function putText(put, key, text) {
    const kept = [...files].filter(([name, entry]) => entry.keep && text.includes(name));
    put(key, { text, files: kept.map(([name, entry]) => [name, entry.files]) });
  }

  function putFirst(put, name, copies, first) {
    const listed = [{ ...first, time: Date.now() }, ...copies.filter(({ key }) => key !== first.key)];
    if (listed.length > MOST_COPIES) {
      const [{ key, undo }] = listed.splice(listed.findLastIndex((copy, place) => place && copy.byLink), 1);
      for (const gone of [key, ...undo.map((each) => each.key)]) put(gone);
    }
    put(`copies:${name}`, listed);
  }

  function withUndo(put, copy, text, names) {
    const undo = [...copy.undo, { key: `undo:${shelfOf(copy.key)}/${newId()}`, letters: text.length, names }];
    put(undo.at(-1).key, { text });
    const letters = () => undo.reduce((sum, each) => sum + each.letters, 0);
    while (undo.length > UNDO_DEPTH || letters() > UNDO_LETTERS) put(undo.shift().key);
    return undo;
  }

  async function change(work) {
    const changed = [];
    const result = await irt.storage.transact("readwrite", (get, put) => work(get, put, changed));
    if (changed.length) otherTabs.postMessage(changed);
    return result;
  }

  return {
    listen(onChange) {
      otherTabs = new BroadcastChannel(irt.storage.named());
      otherTabs.onmessage = ({ data }) => onChange(data);
    },
    stayWith,
    shelfOf,
    // From pairs of a document's name and its shelf.
    keysOf: (shelves) =>
      irt.storage.transact("readonly", async (get) =>
        Object.fromEntries(await Promise.all(shelves.map(async ([name, shelf]) => [name, await keyOf(get, shelf)]))),
      ),
    // From the keys of copies to their texts, both by the document's name.
    read: (keys) =>
      irt.storage.transact("readonly", async (get) => {
        const texts = {};
        for (const [name, key] of Object.entries(keys)) {
          const record = await get(key);
          for (const [held, kept] of record?.files ?? []) files.set(held, { files: kept, keep: true });
          texts[name] = record?.text ?? "";
        }
        return texts;
      }),
    // Stores what a reply made of the texts that were `sent`, and gives the keys of the copies that now hold it.
    // If another tab has changed one meanwhile, this stores nothing and gives null, or with `branch` starts a copy.
    write: (reply, keys, sent, { merge, branch, byLink }) =>
      change(async (get, put, changed) => {
        const written = { ...keys };
        for (const [name, text] of Object.entries(reply.documents)) {
          const { isNew, replaces, ...names } = reply.copies[name];
          const key = keys[name] ?? (await keyOf(get, name));
          const shelf = shelfOf(key);
          const copies = await copiesOf(get, shelf);
          const [copy, before] = [known(copies, key), (await get(key))?.text ?? ""];
          const isOvertaken = before !== sent[name];
          if (!isNew && isOvertaken && !branch) return null;
          if (isNew || isOvertaken) {
            written[name] = `${shelf}/${newId()}`;
            // What was there is listed too, even if it was stored before copies were.
            const earlier = before && !copies.includes(copy) ? [{ ...copy, ...replaces }, ...copies] : copies;
            putFirst(put, shelf, earlier, { key: written[name], ...names, byLink, replaced: key, undo: [] });
            stayWith(written[name]);
          } else if (text !== before) {
            const undo = merge && merge === copy.merge ? copy.undo : withUndo(put, copy, before, replaces ?? { title: "", name: "" });
            putFirst(put, shelf, copies, { ...copy, ...names, byLink: false, undo, merge });
            changed.push(key);
          }
          putText(put, written[name], text);
        }
        return written;
      }),
    // Takes back the last edit or, if there is none, the opening. False if there is neither.
    undo: (name) =>
      change(async (get, put, changed) => {
        const copies = await copiesOf(get, name);
        const copy = known(copies, await keyOf(get, name));
        if (copy.undo.length) {
          const { key, names } = copy.undo.at(-1);
          putText(put, copy.key, (await get(key)).text);
          put(key);
          putFirst(put, name, copies, { ...copy, ...names, undo: copy.undo.slice(0, -1), merge: undefined });
          return changed.push(copy.key) > 0;
        }
        if (copy.replaced !== name && !copies.some(({ key }) => key === copy.replaced)) return false;
        putFirst(put, name, copies, known(copies, copy.replaced));
        stayWith(copy.replaced);
        return true;
      }),
    // Turns this tab to the most recent copy that a link names. False if there is none.
    turnTo: (name, linkName) =>
      irt.storage.transact("readonly", async (get) => {
        const copy = (await copiesOf(get, name)).find((each) => each.name === linkName);
        if (copy) stayWith(copy.key);
        return Boolean(copy);
      }),
    // The copies of the user's own work, most recent first, each with its text.
    texts: (name) =>
      irt.storage.transact("readonly", async (get) => {
        const listed = (await copiesOf(get, name)).filter(({ byLink }) => !byLink);
        return await Promise.all(listed.map(async ({ key, title }) => ({ key, title, text: (await get(key))?.text ?? "" })));
      }),
    recent: (name) =>
      irt.storage.transact("readonly", async (get) => {
        const shown = await keyOf(get, name);
        const when = (time) => (time ? new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" }) : "");
        const titled = (await copiesOf(get, name)).filter(({ title }) => title);
        return titled.map(({ key, title, time }) => [key, title, when(time), key === shown]);
      }),
    reopen: (key) =>
      change(async (get, put) => {
        const copies = await copiesOf(get, shelfOf(key));
        putFirst(put, shelfOf(key), copies, { ...known(copies, key), byLink: false });
        stayWith(key);
      }),
    // Files that are not to be kept, such as pupils' responses, last only as long as the tab.
    hold: (key, chosen, keep) => void files.set(key, { files: chosen, keep }),
    held: (key) => files.get(key) ?? { files: [] },
  };
})();
