// Keeps the address and the server in step. Requests go one at a time, each built on the
// answer to the last, so quick edits all count and none is lost while the server is away.
(window.irt ??= {}).requests = (() => {
  const LOST = "The connection to the server is lost. Your changes will go through when it is back.";
  const REFUSED = "The server would not take that request, so nothing was changed. Reload the page to carry on.";
  const MOST_TRIES = 5;
  const queue = [];
  const lastQuery = {};
  let here, post, awaited, serial = 0, running = false, lastStep = {};

  const base = () => new URL(requests.site.prefix, location.origin).href;
  const addressOf = ({ path, query, fragment }) =>
    base() + path.slice(1) + (query ? `?${query}` : "") + (fragment ? `#${fragment}` : "");

  function placeOf(address) {
    const url = new URL(address, base());
    const path = `/${url.pathname.slice(requests.site.prefix.length).replace(/\/$/, "")}`;
    return { path, query: url.search.slice(1), fragment: url.hash.slice(1) };
  }

  // Dash does not report a failed callback. One that the server refused stops running without an
  // answer. One that was cut off seems to run for ever, so it is sent again after longer and longer waits.
  async function ask(request) {
    const id = ++serial;
    const answer = new Promise((resolve) => (awaited = { id, resolve }));
    const pause = () => new Promise((resolve) => setTimeout(resolve, 500));
    for (let tries = 0, waited = Infinity, idle = 0, lost = false; ; waited++) {
      idle = requests.callbackRuns ? 0 : idle + 1;
      if (lost || idle > 3 || waited > 4 * 2 ** tries) {
        tries = lost ? 1 : tries + 1;
        if (tries > MOST_TRIES) return null;
        post({ request: { serial: id, sent: Date.now(), request } });
        waited = idle = 0;
      }
      const reply = await Promise.race([answer, pause()]);
      if (reply) return reply;
      const probe = { cache: "no-store", signal: AbortSignal.timeout(4000) };
      const reachable = fetch(`${base()}_dash-dependencies`, probe).then((got) => got.ok, () => false);
      const isUp = Boolean(await Promise.race([answer, reachable]));
      if (lost && isUp) waited = Infinity;
      lost = !isUp;
      irt.stage.set({ waiting: lost ? LOST : "Working…" });
    }
  }

  function record(step, reply) {
    const address = addressOf(here);
    const repeats = step.merge && step.merge === lastStep.merge && Date.now() - lastStep.time < 1500;
    if (step.arrived) {
      if (reply.notice) history.replaceState(null, "", address);
    } else if (address !== (step.place ? location.href : step.from)) {
      history[repeats ? "replaceState" : "pushState"](null, "", address);
    }
    lastStep = { merge: step.merge, time: Date.now() };
  }

  async function perform(step) {
    if (step.before) step.notice = await step.before();
    const place = step.place ?? here;
    const names = [...(requests.site.documents[place.path] ?? []), ...(step.documents ?? [])];
    const documents = await irt.documents.readAll(names);
    const { changes, action, notice } = step;
    step.from = here && addressOf(here);
    const reply = await ask({ ...place, base: base(), documents, changes, action, notice });
    if (!reply) return irt.stage.set({ notice: REFUSED });
    await irt.documents.writeAll(reply.documents);
    if (reply.download) irt.saving.save(reply.download);
    if (queue[0]?.arrived) return;
    here = { path: reply.path, query: reply.query, fragment: place.fragment };
    if (reply.goTo) return queue.unshift({ place: placeOf(reply.goTo), notice: reply.notice });
    record(step, reply);
    if (!/(^|&)lesson=/.test(reply.query)) lastQuery[reply.path] = reply.query;
    if (queue.length && !reply.dialog) return (queue[0].notice ||= reply.notice);
    const kept = (requests.site.documents[reply.path] ?? []).map((n) => [n, reply.documents[n] ?? documents[n]]);
    // Settled already, so that showing the reply can fetch the next sweep.
    running = queue.length > 0;
    document.title = reply.title;
    irt.dragging.show(reply, Object.fromEntries(kept));
  }

  async function run() {
    if (requests.working) return;
    requests.working = running = true;
    try {
      while (queue.length) await perform(queue.shift());
    } finally {
      requests.working = running = false;
      irt.stage.set({ waiting: "" });
    }
  }

  function arrive() {
    queue.length = 0;
    irt.dragging.drop();
    requests.send({ place: placeOf(location.href), arrived: true });
  }

  const requests = {
    base,
    start(site, setProps) {
      [requests.site, post] = [site, setProps];
      addEventListener("popstate", arrive);
      arrive();
    },
    receive(reply) {
      if (reply.serial === awaited?.id) awaited.resolve(JSON.parse(reply.json));
    },
    send(step) {
      irt.dragging.beforeSending(step);
      queue.push(step);
      running = true;
      run();
    },
    // With `resume`, a page opens as it was left, and presenting carries on.
    go(address, { resume = false } = {}) {
      const place = placeOf(address);
      if (resume) {
        const query = new URLSearchParams(lastQuery[place.path]);
        query.delete("present");
        if (new URLSearchParams(here.query).has("present")) query.set("present", 1);
        place.query = query.toString();
      }
      requests.send({ place });
    },
    isSettled: () => !running,
    where: () => here,
  };
  return requests;
})();
