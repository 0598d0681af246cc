// The preview of a file of responses (components/pages/data/preview.py). It holds persons' answers, so its
// steps bypass assets/requests.js, which notes unfinished ones in the tab's store. They go one at a time, each
// with the choices that the last one gave, and with an outline of the table in place of the file.
(window.irt ??= {}).preview = (() => {
  const LOST = "The connection to the server is lost. Your choices will go through when it is back.";
  const REFUSED = "The server would not take that choice, so nothing was changed.";
  const RESUMED = "The choices that you had made for this file are back.";
  let queue = Promise.resolve(), waiting = 0, latest;
  // The preview as it was last drawn, and the file and the choices that it had begun with.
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

  return {
    reveal,
    // A preview that was closed without a fit comes back as it was left, if it is asked for in the same way.
    resumed(result, { isOfPreview }) {
      const props = result.dialog?.[1];
      if (isOfPreview && Object.keys(result.documents).length) unfinished = {};
      if (!props?.["data-draft"]) return result;
      const start = props["data-files"] + props["data-answers"];
      if (isOfPreview) unfinished.tree = result.dialog;
      else if (unfinished.start !== start) unfinished = { start };
      else if (unfinished.tree) return { ...result, dialog: unfinished.tree, notice: RESUMED };
      return result;
    },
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
