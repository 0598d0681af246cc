// Long work, with its progress and a way to cancel it. Opening something replaces an opening that is still
// under way. Other tasks take turns, each on what was shown when it was asked for.
(window.irt ??= {}).tasks = (() => {
  const CHANGED = "The file has changed or moved since you chose it. Open it again. Nothing was changed here.";
  const IN_A_LESSON = "A lesson works on its own examples. Leave it to open a file of yours.";
  const running = new Map();
  // What to do once the files under a key have been opened, which may take a question or a preview first.
  const whenOpened = new Map();
  // Dialogs that came while the tab was on another page, by the page that they belong to.
  const waitingAt = new Map();
  let turn = Promise.resolve();

  const showAll = () => irt.stage.set({ tasks: [...running].map(([id, { share, text }]) => ({ id, share, text })) });

  function cancel(id) {
    running.get(id)?.stop.abort();
    running.delete(id);
    showAll();
  }

  async function checkReadable(files) {
    await Promise.all(files.map((file) => file.slice(0, 1).arrayBuffer())).catch(() => Promise.reject(new Error(CHANGED)));
  }

  async function perform(job, seen, report, signal) {
    while (!irt.requests.isSettled()) await new Promise((resolve) => setTimeout(resolve, 20));
    const { place, keys } = await irt.requests.targetOf({ seen, documents: job.documents });
    const sent = await irt.documents.read(keys);
    let { files, keep } = job.chosen ? { files: job.chosen, keep: job.keep } : irt.documents.held(job.filesKey);
    await checkReadable(files);
    // A copy outlives later changes to the file on disk.
    if (keep) files = await Promise.all(files.map(async (file) => new File([await file.arrayBuffer()], file.name)));
    let isWaiting = false;
    const wait = (text) => ((isWaiting = true), report(0, text));
    const last = await irt.transport.task({ ...place, documents: sent, action: job.action }, files, {
      signal,
      onSending: (share) => isWaiting || report(share / 10, "Sending"),
      onLine: (line) => line?.text && report(0.1 + 0.9 * line.progress, line.text),
      onInvited: () => (isWaiting = false),
      onBusy: () => wait("Waiting for other people's work to finish"),
      onAway: () => checkReadable(files).then(() => wait("Waiting for the server to come back")),
    });
    const result = last?.result;
    if (!result) throw new Error(last?.refusal ?? "The server did not finish the work. Nothing was changed.");
    if (files.length) irt.documents.hold(result.filesKey, files, keep);
    if (result.download) irt.saving.save(result.download);
    if (result.goTo && !signal.aborted) irt.requests.go(result.goTo);
    if (!Object.keys(result.documents).length) return result;
    // In the queue, so that an edit that is still on its way cannot overwrite the result.
    const before = async () => {
      if (signal.aborted) return {};
      const written = await irt.documents.write(result, keys, sent, { branch: true, byLink: job.byLink });
      const ofPage = Object.fromEntries(Object.keys(seen.keys).map((name) => [name, written[name]]));
      // What was planted in a lesson's example is for the lesson to tell.
      const notice = job.byLink && irt.requests.isOnExamples() ? "" : result.notice;
      return { notice, changes: result.changes, seen: { place, keys: ofPage } };
    };
    report(1, "Drawing");
    await irt.requests.send({ before, quiet: true });
    return result;
  }

  // A job has an `action`, and may have `chosen` files or the `filesKey` of held ones, and further `documents`.
  async function run(job) {
    const seen = irt.requests.seen();
    const id = JSON.stringify([job.action, job.filesKey, seen.keys, job.opens && Math.random()]);
    if (running.has(id)) return;
    for (const [other, { opens }] of [...running]) if (opens && job.opens && !job.byLink) cancel(other);
    const entry = { byLink: job.byLink, opens: job.opens, dialog: job.dialog, stop: new AbortController(), share: 0, text: "Starting" };
    const report = (share, text) => (Object.assign(entry, { share, text }), showAll());
    running.set(id, entry);
    showAll();
    const work = () => perform(job, seen, report, entry.stop.signal);
    const done = job.opens ? work() : turn.then(work);
    if (!job.opens) turn = done.catch(() => {});
    const result = await done.then((own) => irt.preview.resumed(own, job, entry.stop.signal)).catch((error) => ({ documents: {}, notice: error.message }));
    if (entry.stop.signal.aborted) return;
    cancel(id);
    if (job.onOpened) whenOpened.set(result.filesKey, job.onOpened);
    if (Object.keys(result.documents).length) {
      whenOpened.get(result.filesKey)?.();
      return whenOpened.delete(result.filesKey);
    }
    // A refusal brings back the dialog that the work came from, with what was typed in it.
    const dialog = result.dialog ? irt.draw.rows(result.dialog)(0) : !result.download && job.dialog;
    if (dialog && irt.requests.seen().place.path !== seen.place.path) {
      waitingAt.set(seen.place.path, { dialog, notice: result.notice });
      return irt.stage.set({ notice: "Your file needs you on the page where you opened it." });
    }
    irt.stage.set({ ...(result.notice && { notice: result.notice }), ...(dialog && { dialog }) });
    if (dialog) irt.preview.reveal();
  }

  return {
    run,
    // An example that a link asked for is not wanted once the tab has gone on.
    leaveLink() {
      for (const [id, { byLink }] of [...running]) if (byLink) cancel(id);
    },
    resumeAt(path) {
      if (waitingAt.has(path)) irt.stage.set(waitingAt.get(path));
      waitingAt.delete(path);
    },
    cancel,
    // The dialog that the work came from comes back, with what was chosen in it.
    giveUp(id) {
      const dialog = running.get(id)?.dialog;
      cancel(id);
      if (dialog) irt.stage.set({ dialog });
    },
    start(control, chosen, onOpened) {
      const { task, limit, tooLarge, keep, files: filesKey, opens, addsTo } = control.dataset;
      if (addsTo) chosen = [...irt.documents.held(addsTo).files, ...chosen];
      // It would be kept with the examples, and lost with the tab.
      if (chosen && opens && irt.requests.isOnExamples()) return irt.stage.set({ notice: IN_A_LESSON });
      if (chosen && chosen.reduce((size, file) => size + file.size, 0) > Number(limit)) return irt.stage.set({ notice: tooLarge });
      const field = control.matches("select") ? control : document.getElementById(control.dataset.sends);
      const action = [...JSON.parse(task), ...(field ? [field.value] : [])];
      const dialog = chosen && control.closest("dialog") && irt.stage.get().dialog;
      // A menu of a dialog redraws that dialog, which meanwhile stays in sight.
      const stays = control.matches("dialog select") && control.closest("dialog");
      irt.stage.set({ notice: "", ...(!stays && { dialog: null }) });
      if (stays) stays.ariaBusy = "true";
      const documents = control.dataset.with?.split(" ");
      const before = irt.stage.get().dialog;
      const afterwards = () => {
        if (!stays) return;
        stays.ariaBusy = null;
        if (irt.stage.get().dialog === before && !running.size) irt.stage.set({ dialog: null });
      };
      run({ action, chosen, keep: Boolean(keep), filesKey, documents, opens: Boolean(opens), dialog, onOpened }).then(afterwards);
    },
  };
})();
