// Persons' rows on a page (components/widgets/rows.py). A frame has only a place for them. A task fills that
// from the file which the tab holds, and the result stays in this script: it is in no frame, store or export.
(window.irt ??= {}).rows = (() => {
  const { createElement: h, useEffect, useState } = React;
  const FAILED = "The server did not finish the work.";
  const LOST = "Waiting for the server to come back";
  // The latest result of each task, and the stamp that each place now wants.
  const results = new Map(), wanted = new Map();
  let turn = Promise.resolve();

  async function ask(task, files, { place, keys }, tell) {
    const request = { ...place, documents: await irt.documents.read(keys), action: [task] };
    const last = await irt.transport.task(request, files, {
      signal: new AbortController().signal,
      onLine: (line) => line?.text && tell(line.text),
      onInvited() {},
      onBusy: () => tell("Waiting for other people's work to finish"),
      onAway: () => tell(LOST),
    });
    if (!last?.result?.rows) throw new Error(last?.result?.notice ?? last?.refusal ?? FAILED);
    return irt.draw.rows(last.result.rows)(0);
  }

  function Place({ "data-rows": task, "data-files": key, "data-stamp": stamp, children, ...props }) {
    const [[progress, failure], setState] = useState(["", null]);
    const { files } = irt.documents.held(key);
    const canAsk = !key || files.length > 0;
    const last = results.get(task);
    const hasFailed = failure?.stamp === stamp;
    const isDue = canAsk && last?.stamp !== stamp && !hasFailed;
    useEffect(() => {
      if (!isDue) return;
      const seen = irt.requests.seen();
      wanted.set(task, stamp);
      // One at a time, so that the static site needs only one worker. What is outdated by its turn is skipped.
      turn = turn.then(async () => {
        if (wanted.get(task) !== stamp) return;
        const tree = await ask(task, files, seen, (text) => setState([text, null]));
        if (wanted.get(task) === stamp) results.set(task, { stamp, key, tree });
        setState(["", null]);
      }).catch(({ message }) => setState(["", { stamp, message }]));
      return () => wanted.delete(task);
    }, [task, stamp, isDue]);
    const again = h("button", { type: "button", onClick: () => setState(["", null]) }, "Try again");
    if (hasFailed) return h("div", props, h("p", { className: "warning" }, failure.message, " ", again));
    // The rows that are about to be replaced stay, dimmed, so that the table keeps its place.
    const shown = canAsk && last?.key === key ? last.tree : children;
    return h("div", { ...props, "aria-busy": isDue, "data-progress": `${progress || "Working"}…` }, shown);
  }

  return { Place };
})();
