// Python, in a worker. The first message brings its packs (../packs.py), and each later one a verb (../answering.py).
// Pyodide wants Python's library as a zip. Ours is among the packs, so it gets an empty one.
export const EMPTY_ZIP = Uint8Array.of(80, 75, 5, 6, ...Array(18).fill(0));

export async function unpacked(pack) {
  const bytes = new Uint8Array(await new Response(pack.stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer());
  let end = bytes.indexOf(10) + 1;
  return JSON.parse(new TextDecoder().decode(bytes.subarray(0, end))).map(([name, size]) => [name, bytes.subarray(end, (end += size))]);
}

export async function startPython(loadPyodide, options, packs) {
  async function fsInit(disk) {
    for (const [name, content] of (await Promise.all(packs)).flat()) {
      disk.mkdirTree(name.slice(0, name.lastIndexOf("/")));
      disk.writeFile(name, content, { canOwn: true });
    }
  }
  const lockFileContents = { info: { abi_version: "2026_0" }, packages: {} };
  const python = await loadPyodide({ ...options, env: { PYTHONPATH: "/lib/python3.14" }, fsInit, lockFileContents, packageBaseUrl: "unused/" });
  const verbs = python.runPython(`
    import gc
    gc.disable()  # Importing makes many objects, and no garbage.
    from irt_explorer.static import answering
    gc.freeze()
    gc.enable()
    answering
  `);
  return (verb, ...given) => {
    const reply = verbs[verb](...given);
    const bytes = reply.toJs();
    reply.destroy();
    return bytes;
  };
}

async function start([engine, ...others]) {
  const packs = others.map(unpacked);
  const files = Object.fromEntries(await unpacked(engine));
  const load = (name) => import(URL.createObjectURL(new Blob([files[name]], { type: "text/javascript" })));
  // Pyodide fetches two of its files by name. They are here already, and nothing else is to be fetched.
  globalThis.fetch = (address) => {
    const content = files[String(address).split("/").at(-1)] ?? EMPTY_ZIP;
    return Promise.resolve(new Response(content, { headers: { "Content-Type": "application/wasm" } }));
  };
  const [{ loadPyodide }, { default: createPyodideModule }] = await Promise.all(["pyodide.mjs", "pyodide.asm.mjs"].map(load));
  return startPython(loadPyodide, { indexURL: "./", createPyodideModule }, packs);
}

let answer;
globalThis.onmessage = async ({ data: { packs, verb, asked, files } }) => {
  try {
    if (packs) return (answer = await start(packs)), postMessage({ isDone: true });
    const contents = files && (await Promise.all(files.map(async (file) => [file.name, await file.arrayBuffer()])));
    const reply = answer(verb, asked, ...(files ? [contents, (line) => postMessage({ line })] : []));
    postMessage({ isDone: true, reply }, { transfer: [reply.buffer] });
  } catch (error) {
    // Python outlives an exception of its own, whose message may quote a user's file.
    console.error(error.type ?? error);
    postMessage({ isDone: Boolean(error.type && answer) });
  }
};
