// Sends files for long work, shows its progress, and lets it be cancelled.
(window.irt ??= {}).tasks = (() => {
  let current;

  function cancel() {
    current?.abort();
    current = undefined;
    irt.stage.set({ task: null });
  }

  async function finish(last) {
    cancel();
    const result = last?.result;
    if (!result) return irt.stage.set({ notice: last?.refusal ?? "The server did not finish the work. Nothing was changed." });
    if (result.download) irt.saving.save(result.download);
    if (!Object.keys(result.documents).length) {
      return irt.stage.set({ notice: result.notice, dialog: irt.draw.rows(result.dialog)(0) });
    }
    // In the queue, so that an edit that is still on its way cannot overwrite the result.
    const before = () => irt.documents.writeAll(result.documents).then(() => result.notice);
    irt.requests.send({ before, changes: irt.requests.where().path === result.path ? result.changes : {} });
  }

  async function start(control, chosen) {
    const { task, limit, tooLarge, keep, files: heldKey } = control.dataset;
    if (chosen && chosen.reduce((size, file) => size + file.size, 0) > Number(limit)) {
      return irt.stage.set({ notice: tooLarge, dialog: null });
    }
    cancel();
    const request = (current = new XMLHttpRequest());
    const report = (share, text) => current === request && irt.stage.set({ task: { share, text } });
    irt.stage.set({ notice: "", dialog: null });
    report(0, "Starting");
    while (!irt.requests.isSettled()) await new Promise((resolve) => setTimeout(resolve, 20));

    const place = irt.requests.where();
    const names = [...irt.requests.site.documents[place.path], ...(control.dataset.with?.split(" ") ?? [])];
    const documents = await irt.documents.readAll(names);
    let files = chosen ?? irt.documents.filesOf(heldKey);
    // A copy outlives later changes to the file on disk.
    if (chosen && keep) files = await Promise.all(files.map(async (f) => new File([await f.arrayBuffer()], f.name)));
    const key = chosen ? irt.documents.hold(files, Boolean(keep)) : (heldKey ?? "");
    const action = [...JSON.parse(task), ...(control.matches("select") ? [control.value] : [])];
    const head = { request: { ...place, documents, action }, key, files: files.map((f) => [f.name, f.size]) };
    if (current !== request) return;

    const lastLine = () => JSON.parse(request.responseText.split("\n").slice(0, -1).findLast(Boolean) ?? "null");
    request.upload.onprogress = (event) => report(event.loaded / event.total / 10, "Sending");
    request.onprogress = () => {
      const line = request.status === 200 && lastLine();
      if (line?.text) report(0.1 + 0.9 * line.progress, line.text);
    };
    request.onload = () => finish(request.status === 200 && lastLine());
    request.onerror = () =>
      finish({ refusal: "The server could not be reached, or the file has changed since you chose it. Nothing was changed." });
    request.open("POST", `${irt.requests.base()}_task`);
    request.send(new Blob([JSON.stringify(head), "\n", ...files], { type: "application/octet-stream" }));
  }

  return { start, cancel };
})();
