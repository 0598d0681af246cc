// Replies that were made with the site (../first_frames.py). One is used only for the very request that it answers.
(globalThis.irt ??= {}).premade = {
  keyOf(verb, { path, query = "", fragment = "", action = [], changes = {}, documents = {}, notice = "", followed = false }) {
    const scene = new URLSearchParams(query);
    scene.sort();
    const text = JSON.stringify([verb, path, `${scene}`, fragment, action, changes, documents, notice, followed]);
    // FNV-1a in 64 bits, since a plain-http site has no crypto.subtle. No premade request is long.
    if (text.length > 1e6) return "";
    let hash = 0xcbf29ce484222325n;
    for (const byte of new TextEncoder().encode(text)) hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
    return hash.toString(36);
  },
  // Null if there is none, or it cannot be fetched.
  async find(verb, request) {
    const address = irt.site.premade[irt.premade.keyOf(verb, request)];
    if (!address) return null;
    return await fetch(irt.site.base + address)
      .then(({ body }) => new Response(body.pipeThrough(new DecompressionStream("gzip"))).json())
      .catch(() => null);
  },
};
