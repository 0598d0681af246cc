// Keeps the address and the server in step. Steps go one at a time, each built on the answer to the
// last, so quick edits all count and none is lost while the server is away or the page is reloaded.
//
// A step has some of:
//   place, arrived   where to go, and whether the browser is there already
//   changes, action  what to do; `seen` is what the user had before her then, and the step acts on that
//   documents        names of documents that it needs, beside those of the page
//   undo             the name of a document whose last change is to be taken back
//   followed         it comes by a link or by Back, so the address says which bank or data to show
//   redirects        the address that the browser is at has led here, so Back must not return to it
//   before           work to do in its turn, which may give further parts of the step
//   merge            steps with the same merge are one for Back and for Undo
//   quiet            it leaves an open dialog and the notice alone
//   isLed            a room's presenter has sent this tab there
(window.irt ??= {}).requests = (() => {
  const LOST = "The connection to the server is lost. Your changes will go through when it is back.";
  const SLOW = "The answer is slow to come. Still waiting…";
  const REFUSED = "The server would not take that request, so nothing was changed.";
  const [WORKING_MS, SLOW_MS, TYPING_MS] = [500, 10_000, 600];
  const queue = [];
  const lastPlace = {};
  let here, seen, placeInLesson, asking, typing, typingTimer, working = false, settled = false, lastStep = {};

  const namesAt = (path) => irt.site.documents[path] ?? [];

  // Whether a place works on examples, as Scene.is_on_examples has it.
  function isOnExamples({ query, fragment }) {
    const { lesson, yours, following } = Object.fromEntries(new URLSearchParams(`${query}&${fragment.split("?")[1] ?? ""}`.toLowerCase()));
    return Boolean(following || (lesson && yours !== "1"));
  }

  // A lesson's draft and her progress are the user's own, wherever she is.
  const shelfAt = (place, name) => name + (!["lesson", "progress"].includes(name) && isOnExamples(place) ? irt.storage.OF_THIS_TAB : "");

  function placeOf(address) {
    const url = new URL(address, irt.site.base);
    const path = `/${url.pathname.slice(irt.site.prefix.length).replace(/\/?(index\.html)?$/, "")}`;
    return { path, query: url.search.slice(1), fragment: url.hash.slice(1) };
  }

  function noteUnfinished() {
    const steps = [...queue, typing].filter((step) => (step?.changes || step?.action || step?.undo) && !step.before);
    irt.storage.remember("unfinished", { address: location.href, steps });
  }

  async function ask(request) {
    const start = performance.now();
    let isLost = false, sent = 1;
    const tell = () => {
      const isSlow = !isLost && sent === 1 && performance.now() - start > SLOW_MS;
      const busy = sent < 1 ? `Sending your work: ${Math.round(100 * sent)}%` : "Working…";
      irt.stage.set({ waiting: isLost ? LOST : isSlow ? SLOW : busy, mayAskAgain: isSlow });
    };
    const timer = setInterval(tell, WORKING_MS);
    const onSending = (share) => ([isLost, sent] = [false, share]);
    asking = new AbortController();
    try {
      return await irt.transport.show(request, { signal: asking.signal, onSending, onAway: () => (isLost = true) });
    } catch (error) {
      if (error.name !== "AbortError") return null;
    } finally {
      clearInterval(timer);
    }
    return ask(request);
  }

  // Where a step acts. It is `aside` if the tab has since gone on to another page, or to another bank or file.
  async function targetOf({ place = here, seen, documents = [], isLeft = false }) {
    const ofPage = namesAt((seen?.place ?? place).path).map((name) => [name, shelfAt(place, name)]);
    const keys = await irt.documents.keysOf([...documents.map((name) => [name, name]), ...ofPage]);
    const isElsewhere = seen && seen.place.path !== place.path;
    const aside = isLeft || isElsewhere || Object.entries(seen?.keys ?? {}).some(([name, key]) => keys[name] !== key);
    if (!aside) return { place, keys, aside };
    return { place: (isElsewhere && lastPlace[seen.place.path]) || seen.place, keys: { ...keys, ...seen.keys }, aside };
  }

  // The history also holds what is this browser's own business, such as an answer to a question.
  function record(step, reply, from) {
    const address = new URL(reply.address, irt.site.base).href;
    const repeats = step.merge && step.merge === lastStep.merge && Date.now() - lastStep.time < 1500;
    const isNew = !step.arrived && address !== (step.place ? location.href : from);
    const isRewritten = isNew || (step.arrived && reply.notice);
    const replaces = !isNew || repeats || step.redirects || (step.quiet && !step.action && !step.changes);
    history[replaces ? "replaceState" : "pushState"](reply.isRemade ? placeOf(address) : here, "", isRewritten ? address : location.href);
    lastStep = { merge: step.merge, time: Date.now(), address };
  }

  async function answerTo(step) {
    const { changes, action, notice, followed, merge } = step;
    for (let hasTurned = false; ; ) {
      const { place, keys, aside } = await targetOf(step);
      const sent = await irt.documents.read(keys);
      const reply = await ask({ ...place, ...irt.room.sentAlong(), base: irt.site.base, documents: sent, changes, action, notice, followed });
      if (!reply) return {};
      const [name, linkName] = reply.wants ?? [];
      if (name && !hasTurned && (hasTurned = await irt.documents.turnTo(irt.documents.shelfOf(keys[name]), linkName))) continue;
      const written = await irt.documents.write(reply, keys, sent, { merge, byLink: Boolean(reply.wants) });
      if (written) return { reply, aside, keys: written, texts: { ...sent, ...reply.documents } };
    }
  }

  async function prepare(step) {
    Object.assign(step, await step.before?.());
    if (step.place) irt.tasks.leaveLink();
    if (!step.undo) return;
    if (!(await irt.documents.undo(shelfAt(here, step.undo)))) step.notice = "There is nothing to undo.";
    step.undo = undefined;
    noteUnfinished();
  }

  // The menu resumes a page as it was left, unless a lesson or a room had set it up.
  function notePlace(place, reply, aside) {
    const isOwn = !reply.placeInLesson && !isOnExamples(place);
    if (isOwn && (!aside || place.path !== here.path)) lastPlace[place.path] = place;
    if (!aside) here = place;
  }

  // A reply that the next step would replace at once is not drawn. That step inherits its notice.
  function handsOver(step, reply) {
    if (!queue.length || reply.dialog || reply.task || !seen) return false;
    queue[0].quiet &&= step.quiet;
    queue[0].notice ||= reply.notice;
    return true;
  }

  function display(step, reply, keys, texts) {
    // Settled already, so that showing the reply can fetch the next sweep.
    settled = !queue.length;
    // On a phone the page scrolls, and a lesson's words are at its top.
    if (reply.placeInLesson && reply.placeInLesson !== placeInLesson) for (const each of [window, document.querySelector("main")]) each?.scrollTo(0, 0);
    placeInLesson = reply.placeInLesson;
    seen = { place: here, keys };
    document.title = reply.title;
    irt.dragging.show(reply, texts, step.quiet);
    irt.room.shown(step, reply);
    if (reply.task) irt.tasks.run({ action: reply.task, opens: true, byLink: true });
    irt.tasks.resumeAt(reply.path);
  }

  async function perform(step) {
    await prepare(step);
    const { reply, aside, keys, texts } = await answerTo(step);
    queue.splice(queue.indexOf(step), 1);
    noteUnfinished();
    if (!reply) return irt.stage.set({ notice: REFUSED });
    if (reply.progress && !aside) await irt.progress.note(reply.progress);
    if (step.isReplayed) reply.download = reply.dialog = null;
    if (reply.download) irt.saving.save(reply.download);
    notePlace({ path: reply.path, query: reply.query, fragment: reply.fragment }, reply, aside);
    if (queue.some((later) => later.arrived)) return;
    if (reply.goTo) return queue.unshift({ place: placeOf(reply.goTo), followed: true, notice: reply.notice, redirects: step.arrived });
    if (aside) return queue.unshift({ notice: reply.notice, quiet: step.quiet });
    record(step, reply, lastStep.address);
    noteUnfinished();
    const ofPage = (all) => Object.fromEntries(namesAt(reply.path).map((name) => [name, all[name]]));
    for (const key of Object.values(ofPage(keys))) if (key) irt.documents.stayWith(key);
    if (!handsOver(step, reply)) display(step, reply, ofPage(keys), ofPage(texts));
  }

  async function run() {
    if (working) return;
    working = true;
    while (queue.length) {
      const [step] = queue;
      await perform(step).catch((error) => {
        if (queue[0] === step) queue.shift();
        reportError(error);
      });
      step.done?.();
    }
    [working, settled] = [false, true];
    irt.stage.set({ waiting: "", mayAskAgain: false });
  }

  // Resolves when the step has been carried out.
  function send(step) {
    if (typing) send(takeTyping());
    irt.dragging.beforeSending(step);
    const done = new Promise((resolve) => queue.push({ ...step, done: resolve }));
    settled = false;
    noteUnfinished();
    run();
    return done;
  }

  function takeTyping() {
    const step = typing;
    clearTimeout(typingTimer);
    typing = undefined;
    return step;
  }

  function arrive() {
    irt.dragging.drop();
    irt.draw.forgetTyping();
    send({ place: history.state?.path ? history.state : placeOf(location.href), arrived: true, followed: true });
  }

  return {
    start() {
      const { address, steps = [] } = irt.storage.recall("unfinished") ?? {};
      const isLeft = address !== location.href;
      addEventListener("popstate", arrive);
      irt.documents.listen((keys) => Object.values(seen?.keys ?? {}).some((key) => keys.includes(key)) && send({ quiet: true }));
      irt.room.start();
      arrive();
      for (const step of steps) if (step.seen || !isLeft) send({ ...step, isReplayed: true, isLeft });
    },
    send,
    noteUnfinished,
    // For text that is still being typed: it goes at the next pause, or after a reload.
    sendSoon(step) {
      clearTimeout(typingTimer);
      typing = step;
      typingTimer = setTimeout(() => send(takeTyping()), TYPING_MS);
      noteUnfinished();
    },
    sendNow: () => send(takeTyping()),
    // A control that edits something named, such as an item of a bank, says which with each change.
    set(control, name, more = {}) {
      const subject = JSON.parse(control.closest("[data-subject]")?.dataset.subject ?? "{}");
      send({ changes: { ...subject, [name]: control.value }, seen, ...more });
    },
    askAgain: () => asking.abort(),
    // With `resume`, a page opens as it was left, and presenting carries on.
    go(address, { resume = false } = {}) {
      const place = placeOf(address);
      const before = () => {
        const query = new URLSearchParams(lastPlace[place.path]?.query);
        query.delete("present");
        if (new URLSearchParams(here.query).has("present")) query.set("present", "1");
        return { place: { ...place, query: query.toString() } };
      };
      send(resume ? { before } : { place, followed: true });
    },
    isSettled: () => settled,
    seen: () => seen,
    isOnExamples: () => isOnExamples(seen.place),
    shelf: (name) => shelfAt(seen.place, name),
    targetOf,
  };
})();
