// Notes what a reply says of the user's way through a lesson (components/pages/lessons/progress.py).
(window.irt ??= {}).progress = (() => {
  const [NAME, VERSION, MOST_RUNS] = ["progress", 1, 60];

  function runsIn(text) {
    try {
      const { version, runs } = JSON.parse(text);
      if (version > VERSION) return null;
      return runs.filter((run) => run.first && run.latest);
    } catch {
      return [];
    }
  }

  // A question's first prediction stays. Starting a lesson that was finished begins another try.
  function withNote(run, { step = run.step, starts, prediction, isEnded }) {
    const isAfresh = starts && run.isEnded;
    const added = prediction ? { [step]: prediction } : {};
    const latest = { ...added, ...(isAfresh ? {} : run.latest) };
    return { ...run, step, isEnded: Boolean(isEnded || (run.isEnded && !isAfresh)), first: { ...added, ...run.first }, latest };
  }

  return {
    note: (note) =>
      irt.storage.transact("readwrite", async (get, put) => {
        const { lesson, seed } = note;
        const runs = runsIn((await get(NAME))?.text);
        if (!runs) return; // A newer IRT Explorer has written them.
        const run = runs.find((each) => each.lesson === lesson && each.seed === seed) ?? { lesson, seed, step: 1, first: {}, latest: {} };
        const all = [withNote(run, note), ...runs.filter((each) => each !== run)];
        put(NAME, { text: JSON.stringify({ version: VERSION, runs: all.slice(0, MOST_RUNS) }) });
      }),
  };
})();
