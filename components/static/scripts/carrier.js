// Carries the transport's three verbs to Python in this browser. One worker draws, and each task has another,
// so that it stalls no slider and can be stopped. Requests wait here, where a stale one can still be dropped.
(window.irt ??= {}).toWorker = (() => {
  const FOR_DRAWING = ["engine", "library", "app"];
  const STARTING = "Getting ready. What you do now will follow in a moment.";
  const LOADING = "Loading IRT Explorer. This takes longest on a first visit.";
  const AWAY = "Waiting for the connection to come back…";
  const MISSING = "A part of this site is missing, or the site has just been renewed. Reload the page.";
  const UNFIT = "This browser could not start IRT Explorer. Reload the page, or try a newer browser.";
  const STOPPED = "The work stopped early, perhaps for lack of memory. Nothing was changed.";
  const LARGE_FILES = 5e6;
  const waiting = [];
  let drawer, spare, isLive = false, isDrawing = false, hasPage = false;

  const explained = (error) => (error instanceof RangeError ? MISSING : UNFIT);

  // A page is a folder here, so that any host finds it without a redirect.
  const asFolder = (link) => link.replace(/^([^?#]*?)\/?(index\.html)?(?=[?#]|$)/, `$1/${irt.site.pageName}`);

  function newWorker(names, listeners) {
    const worker = new Worker(irt.site.base + irt.site.worker, { type: "module" });
    const broken = new Promise((_, reject) => (worker.onerror = () => reject(new RangeError("No worker."))));
    const exchange = (message, onLine = null) =>
      Promise.race([
        ...(message.packs ? [broken] : []),
        new Promise((resolve, reject) => {
          worker.onmessage = ({ data: { line, isDone, reply } }) => {
            if (line) onLine(JSON.parse(line));
            else if (isDone) resolve(reply && JSON.parse(new TextDecoder().decode(reply)));
            else reject(new Error("The worker broke down."));
          };
          worker.postMessage(message);
        }),
      ]);
    const ready = irt.loading.packs(names, listeners).then((packs) => exchange({ packs }));
    for (const each of [ready, broken]) each.catch(() => {}); // Whoever needs the worker hears of it.
    return { ready, exchange, stop: () => worker.terminate() };
  }

  const newTaskWorker = (onAway = () => {}) => newWorker([...FOR_DRAWING, "readers"], { onAway });

  async function start() {
    // What cannot be measured has a bar that only moves.
    const tell = (text, share) => irt.stage.set({ starting: { text, share: share < 1 ? share : undefined } });
    const onShare = (share) => tell(hasPage ? STARTING : LOADING, share);
    onShare(0);
    try {
      drawer = newWorker(FOR_DRAWING, { onShare, onAway: () => tell(AWAY) });
      await drawer.ready;
    } catch (error) {
      // The steps stay unfinished, and so go through after a reload.
      return irt.stage.set({ starting: { text: explained(error), hasFailed: true } });
    }
    isLive = true;
    irt.stage.set({ starting: null });
    irt.loading.keepOffline();
    drawNext();
  }

  async function drawNext() {
    if (!drawer) return start();
    if (!isLive || isDrawing || !waiting.length) return;
    const [{ verb, request, resolve }] = waiting.splice(Math.max(0, waiting.findIndex((each) => each.verb === "show")), 1);
    isDrawing = true;
    const reply = await drawer.exchange({ verb, asked: JSON.stringify(request) }).catch(() => {
      drawer.stop();
      [drawer, isLive] = [undefined, false];
      return null;
    });
    isDrawing = false;
    resolve(reply);
    // After whatever the reply sets off, which may make the next request stale.
    setTimeout(drawNext);
  }

  function draw(verb, request, signal) {
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      const entry = { verb, request, resolve };
      waiting.push(entry);
      signal?.addEventListener("abort", () => {
        if (waiting.includes(entry)) waiting.splice(waiting.indexOf(entry), 1);
        reject(signal.reason);
      });
      drawNext();
    });
  }

  async function work(request, files, { signal, onLine, onAway }) {
    signal.throwIfAborted();
    const worker = spare ?? newTaskWorker(onAway);
    const cancelled = new Promise((_, reject) => signal.addEventListener("abort", () => reject(signal.reason)));
    let last, isSound = false;
    spare = undefined;
    try {
      last = await Promise.race([cancelled, worker.ready.catch((error) => ({ refusal: explained(error) }))]);
      if (last) return last;
      const message = { verb: "task", asked: JSON.stringify(request), files };
      await Promise.race([cancelled, worker.exchange(message, (line) => onLine((last = line)))]);
      isSound = Boolean(last?.result);
      return isSound ? last : { refusal: STOPPED };
    } catch {
      signal.throwIfAborted();
      return { refusal: STOPPED };
    } finally {
      // A worker never gives back the memory that it once needed.
      if (isSound && !spare && files.every(({ size }) => size < LARGE_FILES)) spare = worker;
      else worker.stop();
    }
  }

  return {
    async show(request, { signal = null }) {
      const reply = (!isLive && (await irt.premade.find("show", request))) ||
        (await draw("show", { ...request, base: irt.site.base + irt.site.pageName }, signal));
      hasPage = true;
      drawNext();
      if (!reply) return null;
      return { ...reply, address: asFolder(reply.address) };
    },
    async sweep(request, signal) {
      const rows = await draw("sweep", request, signal);
      if (!rows) throw new Error("No sweep.");
      return rows;
    },
    task: async (request, files, listeners) => (!files.length && (await irt.premade.find("task", request))) || work(request, files, listeners),
    plotlyAddress: () => irt.loading.unpackPlotly(),
    asFolder,
    // A task is likely soon, and need not wait for its worker then.
    warmUp() {
      if (isLive) spare ??= newTaskWorker();
    },
  };
})();
