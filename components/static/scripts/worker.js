// Python, in a worker. The first message brings its packs (../packs.py), and each later one a verb (../answering.py).
// Pyodide wants Python's library as a zip. Ours is among the packs, so it gets an empty one.
export const EMPTY_ZIP = Uint8Array.of(80, 75, 5, 6, ...Array(18).fill(0));

function filesIn(bytes) {
  let end = bytes.indexOf(10) + 1;
  return JSON.parse(new TextDecoder().decode(bytes.subarray(0, end))).map(([name, size]) => [name, bytes.subarray(end, (end += size))]);
}

const bytesOf = async (source) => new Uint8Array(await new Response(source).arrayBuffer());

export const unzipped = async (pack) => filesIn(await bytesOf(pack.stream().pipeThrough(new DecompressionStream("gzip"))));

function install(disk, files) {
  for (const [name, content] of files.filter(([name]) => name.startsWith("/"))) {
    disk.mkdirTree(name.slice(0, name.lastIndexOf("/")));
    disk.writeFile(name, content, { canOwn: true });
  }
}

// Python's bytes as JavaScript's. Python's copy is freed.
function taken(bytes) {
  const copy = bytes.toJs();
  bytes.destroy();
  return copy;
}

export async function startPython(loadPyodide, options, engine, packs) {
  const fsInit = (disk) => Promise.resolve(install(disk, engine));
  const lockFileContents = { info: { abi_version: "2026_0" }, packages: {} };
  const python = await loadPyodide({ ...options, env: { PYTHONPATH: "/lib/python3.14" }, fsInit, lockFileContents, packageBaseUrl: "unused/" });
  const decompress = python.runPython("from compression import zstd; lambda pack: zstd.decompress(pack.to_bytes())");
  for (const pack of packs) install(python.FS, filesIn(taken(decompress(await bytesOf(pack)))));
  const verbs = python.runPython(`
    import gc, importlib
    importlib.invalidate_caches()
    gc.disable()  # Importing makes many objects, and no garbage.
    from irt_explorer.static import answering
    gc.freeze()
    gc.enable()
    answering
  `);
  return (verb, ...given) => taken(verbs[verb](...given));
}

async function start([first, ...packs]) {
  const engine = await unzipped(first);
  const files = Object.fromEntries(engine);
  const load = (name) => import(URL.createObjectURL(new Blob([files[name]], { type: "text/javascript" })));
  // Pyodide fetches two of its files by name. They are here already, and nothing else is to be fetched.
  globalThis.fetch = (address) => {
    const content = files[String(address).split("/").at(-1)] ?? EMPTY_ZIP;
    return Promise.resolve(new Response(content, { headers: { "Content-Type": "application/wasm" } }));
  };
  const [{ loadPyodide }, { default: createPyodideModule }] = await Promise.all(["pyodide.mjs", "pyodide.asm.mjs"].map(load));
  return startPython(loadPyodide, { indexURL: "./", createPyodideModule }, engine, packs);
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
