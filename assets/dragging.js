// Makes curves follow the hand. A sweep holds the frame for every position of one slider,
// so moving that slider only picks a row. Its value goes to the server on release.
(window.irt ??= {}).dragging = (() => {
  const PLAY_SECONDS = 4;
  const KEY_PAUSE_MS = 300;
  const sweeps = new Map();
  let scene, hand, wanted, timer, playing, singleFrame;

  const rangeOf = (name) => /** @type {HTMLInputElement} */ (document.getElementById(`range-${name}`));

  async function fetchRows(name, more, signal) {
    const { path, query, documents } = scene;
    return irt.draw.rows(await irt.transport.sweep({ page: path, scene: query, slider: name, documents, ...more }, signal));
  }

  function forget(keep = (_name, _sweep) => false) {
    for (const [name, sweep] of sweeps) {
      if (keep(name, sweep)) continue;
      sweep.stop.abort();
      sweeps.delete(name);
    }
  }

  function prepare(name) {
    wanted = name;
    if (!name || !scene || sweeps.has(name) || !irt.requests.isSettled() || !rangeOf(name)) return;
    forget((other, sweep) => sweep.rows || other === hand?.name);
    const sweep = { stop: new AbortController() };
    sweeps.set(name, sweep);
    fetchRows(name, {}, sweep.stop.signal).then(
      (rows) => {
        sweep.rows = rows;
        if (hand?.name === name) paint();
      },
      () => sweeps.get(name) === sweep && sweeps.delete(name),
    );
  }

  // Until the sweep has come: one frame at a time, always for the newest position.
  async function paintSingleFrame() {
    if (singleFrame || !irt.requests.isSettled()) return;
    const [askedBy, askedIn, position] = [hand, scene, irt.draw.positionOf(hand.range)];
    singleFrame = true;
    const rows = await fetchRows(hand.name, { position }).catch(() => null);
    singleFrame = false;
    if (!rows || !hand || sweeps.get(hand.name)?.rows) return;
    const isCurrent = hand === askedBy && scene === askedIn;
    if (isCurrent) irt.stage.set({ frame: rows(1), moving: true });
    if (!isCurrent || irt.draw.positionOf(hand.range) !== position) paintSingleFrame();
  }

  function paint() {
    prepare(hand.name);
    const rows = sweeps.get(hand.name)?.rows;
    if (rows) irt.stage.set({ frame: rows(1 + irt.draw.positionOf(hand.range)), moving: true });
    else paintSingleFrame();
  }

  function drop() {
    clearTimeout(timer);
    cancelAnimationFrame(playing);
    if (hand) hand.range.inUse = false;
    hand = playing = undefined;
  }

  function release(byKey = false) {
    const { name, range } = hand ?? {};
    drop();
    if (name) irt.requests.set(range, name, { slider: name, merge: byKey && name });
  }

  function move(name, value) {
    const range = rangeOf(name);
    if (hand && hand.range !== range) release();
    const before = hand && range.value;
    if (!hand) irt.picker.pick(name);
    hand ??= { name, range };
    range.inUse = true;
    clearTimeout(timer);
    if (value !== undefined) range.value = value;
    if (value === undefined || range.value !== before) paint();
  }

  function play(name) {
    const range = rangeOf(name);
    const [low, length] = [Number(range.min), Number(range.max) - Number(range.min)];
    const start = performance.now() - ((Number(range.value) - low) / length) * PLAY_SECONDS * 1000;
    release();
    (function advance() {
      const phase = ((performance.now() - start) / PLAY_SECONDS / 1000) % 2;
      move(name, low + length * (1 - Math.abs(1 - phase)));
      playing = requestAnimationFrame(advance);
    })();
  }

  return {
    prepare,
    move,
    release,
    drop,
    play,
    rangeOf,
    isPlaying: () => Boolean(playing),
    // The gesture has turned out to be a scroll, so all goes back to how it was.
    cancel() {
      const { range } = hand ?? {};
      drop();
      if (!range) return;
      range.value = range.dataset.held;
      irt.requests.send({ quiet: true });
    },
    releaseAfterPause() {
      if (hand) timer = setTimeout(() => release(true), KEY_PAUSE_MS);
    },
    // Any change makes sweeps stale, except that a slider's own sweep still holds for it.
    beforeSending(step) {
      if (!step.quiet) release();
      forget((name, sweep) => name === step.slider && sweep.rows);
    },
    show(reply, documents, isQuiet) {
      const stillMoving = hand && sweeps.get(hand.name)?.rows;
      scene = { path: reply.path, query: reply.sweepQuery, documents };
      if (stillMoving) return;
      forget();
      const [header, banner, dialog, frame] = ["header", "banner", "dialog", "frame"].map((part) =>
        irt.draw.rows(reply[part])(0),
      );
      const messages = isQuiet ? reply.notice && { notice: reply.notice } : { dialog, notice: reply.notice };
      irt.stage.set({ header, banner, frame, modes: reply.modes, moving: false, ...messages });
      irt.crosshair.refresh();
      irt.picker.refresh();
      irt.pen.refresh();
      irt.sketching.refresh();
      if (hand?.range.isConnected) paint();
      else drop();
      prepare(wanted);
    },
  };
})();
