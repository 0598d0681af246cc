// The only way to Python: show, sweep and task. A *carrier* takes them there: to the server, or on the static
// site to a worker in this browser. Each request carries all that it needs, so it can be sent again.
// A slow reply is waited for; only a connection that has failed is tried anew.
(window.irt ??= {}).transport = (() => {
  const AWAY = [0, 502, 503, 504];
  const BUSY = 429;
  const NOT_HERE = 409;
  const MOST_DIGESTS = 6;
  const LARGE_BYTES = 500_000;
  const ROOM_MS = 10_000;
  const LONGEST_ADDRESS = 2000;
  const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
  const asJson = (value) => new Blob([JSON.stringify(value)], { type: "application/json" });

  function exchange(route, body, { signal, onSending = null, onLine = null }) {
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      const request = new XMLHttpRequest();
      request.open(body ? "POST" : "GET", irt.site.base + route);
      if (onSending) request.upload.onprogress = (event) => onSending(event.loaded / event.total);
      if (onLine) request.onprogress = () => request.status === 200 && onLine(lastLine(request.responseText));
      request.onload = request.onerror = () =>
        resolve({ status: request.status, text: request.responseText, digests: request.getResponseHeader("Document-Digests") });
      request.onabort = () => reject(signal.reason);
      signal?.addEventListener("abort", () => request.abort());
      request.send(body);
    });
  }

  const lastLine = (text) => JSON.parse(text.split("\n").slice(0, -1).findLast(Boolean) ?? "null");

  async function insist(send, listeners) {
    for (let tries = 0; ; tries++) {
      const start = performance.now();
      const reply = await send(listeners);
      if (reply.status !== BUSY && !AWAY.includes(reply.status)) return reply;
      if (reply.status === BUSY) listeners.onBusy?.();
      else if (tries) await listeners.onAway();
      // At random, so that a whole room does not come back at once; and rarely, if sending takes long.
      await pause(Math.min(100 * 2 ** tries, 1000) * (0.5 + Math.random()) + Math.min(performance.now() - start, 10_000));
    }
  }

  // A large document that the server has just seen goes by its digest (components/serving/large_documents.py).
  let known = [];
  const learn = (text, digest) => (known = [{ text, digest }, ...known.filter((each) => each.digest !== digest)].slice(0, MOST_DIGESTS));

  async function withDocuments(send, request) {
    const brief = Object.entries(request.documents ?? {}).map(([name, text]) => {
      const digest = known.find((each) => each.text === text)?.digest;
      return [name, digest ? { digest } : text];
    });
    let reply = await send(asJson({ ...request, documents: Object.fromEntries(brief) }));
    if (reply.status === NOT_HERE) reply = await send(asJson(request));
    for (const [name, digest] of Object.entries(JSON.parse(reply.digests ?? "{}"))) learn(request.documents[name], digest);
    return reply;
  }

  // A change to such a document comes back in pieces, each a new text or the number of a piece that was sent.
  function amended(sent, { digest, seam, pieces }) {
    const old = sent.split(seam);
    const text = pieces.map((piece) => (typeof piece === "number" ? old[piece] : piece)).join(seam);
    learn(text, digest);
    return text;
  }

  const toServer = {
    plotlyAddress: () => Promise.resolve(irt.site.base + irt.site.plotly),
    // Null if the server refuses.
    async show(request, listeners) {
      const { status, text } = await withDocuments((body) => insist((own) => exchange("_show", body, own), listeners), request);
      if (status !== 200) return null;
      const reply = JSON.parse(text);
      for (const [name, written] of Object.entries(reply.documents)) {
        if (written.pieces) reply.documents[name] = amended(request.documents[name], written);
      }
      return reply;
    },
    async sweep({ documents, ...asked }, signal) {
      const route = `_sweep?${new URLSearchParams({ ...asked, v: irt.site.version })}`;
      const isCacheable = route.length < LONGEST_ADDRESS && !Object.keys(documents).length;
      const { status, text } = await (isCacheable
        ? exchange(route, null, { signal })
        : withDocuments((body) => exchange("_sweep", body, { signal }), { ...asked, documents }));
      if (status !== 200) throw new Error(`No sweep: ${status}`);
      return JSON.parse(text);
    },
    // The last line that the server sent: a result, a refusal, or null.
    async task(request, files, listeners) {
      const sizes = [...files.map((file) => file.size), ...Object.values(request.documents ?? {}).map((text) => text?.length ?? 0)];
      const isInvited = sizes.reduce((sum, size) => sum + size, 0) > LARGE_BYTES;
      const head = JSON.stringify({ request, isInvited, files: files.map((file) => [file.name, file.size]) });
      const body = new Blob([head, "\n", ...files], { type: "application/octet-stream" });
      // A large request waits here until the server has room for it (components/serving/task_places.py).
      async function send(own) {
        if (isInvited) {
          const invitation = await exchange("_invitation", asJson({}), { signal: own.signal });
          if (invitation.status !== 200) return invitation;
          own.onInvited();
        }
        return exchange("_task", body, own);
      }
      let hasBegun = false;
      const { status, text } = await insist(send, {
        ...listeners,
        onLine(line) {
          hasBegun = true;
          listeners.onLine(line);
        },
        // Work that brought a server down must not be sent to it again and again.
        async onAway() {
          if (hasBegun) throw new Error("The connection broke during the work. Nothing was changed.");
          await listeners.onAway();
        },
      });
      if (status === 413) return { refusal: "This server does not take a file of that size. Nothing was changed." };
      return status === 200 ? lastLine(text) : null;
    },
  };

  // Only an action can make a download. Requests without one stay alike for everyone.
  const LOCALE = { decimal_comma: (0.5).toLocaleString().includes(",") };
  const withLocale = (request) => (request.action ? { ...request, ...LOCALE } : request);
  const carrier = () => irt.toWorker ?? toServer;
  return {
    show: (request, listeners) => carrier().show(withLocale(request), listeners),
    sweep: (request, signal) => carrier().sweep(request, signal),
    task: (request, files, listeners) => carrier().task(withLocale(request), files, listeners),
    plotlyAddress: () => carrier().plotlyAddress(),
    // Only a server has rooms. Null if it has no answer just now: the room then sends its newest message.
    async room(message) {
      const sending = exchange("_room", asJson({ ...message, ...LOCALE }), { signal: AbortSignal.timeout(ROOM_MS) });
      const { status, text } = await sending.catch(() => ({ status: 0, text: "" }));
      return [200, 400].includes(status) && text.startsWith("{") ? JSON.parse(text) : null;
    },
    // It outlives a tab that is closing, and has no answer.
    lastWord: (message) => navigator.sendBeacon(`${irt.site.base}_room`, asJson(message)),
  };
})();
