// The preview of a file of responses (components/pages/data/preview.py). It holds persons' answers, so its
// steps bypass assets/requests.js, which notes unfinished ones in the tab's store. They go one at a time, each
// with the choices that the last one gave, and with an outline of the table in place of the file.
(window.irt ??= {}).preview = (() => {
  const LOST = "The connection to the server is lost. Your choices will go through when it is back.";
  const REFUSED = "The server would not take that choice, so nothing was changed.";
  const RESUMED = "The choices that you had made for this file are back.";
  const WORKED_ON = "You have worked on this file before, and all that you did is back. To start afresh, press “Columns and answers…”.";
  let queue = Promise.resolve(), waiting = 0, latest;
  // Each preview as it was last drawn, by the file and the choices that it had begun with; and the latest of them.
  const closed = new Map();
  let unfinished = {};

  /** @returns {HTMLElement} */
  const shown = () => document.querySelector("dialog [data-draft]");

  async function revise(form, step) {
    const action = ["revise", JSON.parse(form.dataset.draft), latest.answers, ...step];
    const reply = await irt.transport.show({ path: form.dataset.page, action }, { onAway: () => irt.stage.set({ notice: LOST }) });
    if (reply?.dialog) {
      latest = { answers: JSON.parse(reply.dialog[1]["data-answers"]), dialog: reply.dialog };
      unfinished.tree = reply.dialog;
    }
    const notice = reply ? reply.notice : REFUSED;
    if (shown() === form) irt.stage.set({ notice });
  }

  function draw() {
    if (latest.dialog) irt.stage.set({ dialog: irt.draw.rows(latest.dialog)(0) });
    latest.dialog = null;
  }

  // In a wide table the items may all lie out of sight.
  function reveal() {
    const [cells, item] = [".cells", ".role-item"].map((part) => shown()?.querySelector(part));
    if (!item) return;
    const [frame, { left, right }] = [cells, item].map((each) => each.getBoundingClientRect());
    if (left < frame.left || right > frame.right - frame.width / 4) item.scrollIntoView({ block: "nearest", inline: "start" });
  }

  function start(form, step, accepts) {
    draw();
    // The reason stands beside the button already, and sending the file would not change it.
    if (accepts && form.dataset.problem) return form.querySelector("[aria-live]").focus();
    const { dialog } = irt.stage.get();
    irt.stage.set({ notice: "", dialog: null });
    const action = [step[0], latest.answers, ...step.slice(1)];
    irt.tasks.run({ action, filesKey: form.dataset.files, opens: true, dialog, isOfPreview: true });
  }

  // A preview that was closed without a fit comes back as it was left, if it is asked for in the same way.
  function asLeft(result, isOfPreview) {
    const props = result.dialog?.[1];
    if (isOfPreview && Object.keys(result.documents).length) closed.delete(unfinished.start);
    if (!props?.["data-draft"]) return result;
    if (isOfPreview) {
      unfinished.tree = result.dialog;
      return result;
    }
    const start = props["data-files"] + props["data-answers"];
    closed.set(start, (unfinished = closed.get(start) ?? { start }));
    return unfinished.tree ? { ...result, dialog: unfinished.tree, notice: RESUMED } : result;
  }

  // The tab turns to the analysis of this very file. That of another version of it is offered.
  async function withEarlierWork(result, signal) {
    const [name, title] = result.wants;
    const copies = await irt.documents.texts(name);
    const same = copies.find(({ text }) => text.includes(result.filesKey));
    if (same && !signal.aborted) {
      await irt.requests.send({ before: () => irt.documents.reopen(same.key) });
      return { ...result, dialog: null, notice: WORKED_ON };
    }
    const [draft, namesake] = [result.dialog?.[1]["data-draft"], copies.find((copy) => copy.title === title)];
    if (!draft || !namesake) return result;
    const request = { path: result.path, documents: { [name]: namesake.text }, action: ["offer-choices", JSON.parse(draft)] };
    const reply = await irt.transport.show(request, { signal });
    return { ...result, dialog: reply?.dialog ?? result.dialog };
  }

  return {
    reveal,
    resumed: async (result, { isOfPreview }, signal) => asLeft(result.wants ? await withEarlierWork(result, signal) : result, isOfPreview),
    isOpen: () => Boolean(shown()),
    owns: (control) => Boolean(control.dataset.revises ?? control.dataset.rereads),
    use(control, ...value) {
      const form = shown();
      const { revises, rereads, accepts, reveals } = control.dataset;
      const parts = [...(control.closest("[data-parts]")?.querySelectorAll("[data-part]") ?? [])].map((part) => part.value);
      const step = [...JSON.parse(revises ?? rereads), ...parts, ...value];
      if (!waiting) latest = { answers: JSON.parse(form.dataset.answers) };
      waiting++;
      form.ariaBusy = "true";
      queue = queue.then(async () => {
        if (shown() === form) await (revises ? revise(form, step) : start(form, step, accepts));
      }).catch(reportError).finally(() => {
        if (--waiting) return;
        form.ariaBusy = null;
        // Only now, or a menu would jump back while its own choice is still on its way.
        if (shown() !== form) return;
        draw();
        if (reveals) reveal();
      });
    },
  };
})();
