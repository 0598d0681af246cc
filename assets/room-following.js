// A follower's role in a room. The tab goes where the presenter is, unless its user has gone elsewhere herself:
// she is then *away*. All tabs of a browser have one name in the room, and so one prediction. That
// *waits* in the browser's store until the room has taken or refused it.
(window.irt ??= {}).following = ({ code, epoch = "", expiry = 0, address = location.href, isAway = false, tally = "" }) => {
  const name = "following";
  const SKETCH = /^[\d-]{50}$/;
  // `scene` is the presenter's, `drawn` the last of hers that was asked for here, and `led` where that went.
  // `nextStrip` takes the place of `strip` once its scene is drawn.
  let scene, drawn, led, strip, nextStrip, seen = "", isMoving = false;
  isAway ||= address !== location.href;

  const isSame = (one, other) => JSON.stringify(one) === JSON.stringify(other);
  const keep = () => irt.storage.remember("role", { name, code, epoch, expiry, address, isAway, tally });

  function ofThisBrowser() {
    const known = irt.room.recall(name);
    if (!known.browser) irt.room.remember(name, { browser: crypto.getRandomValues(new Uint32Array(4)).join(".").slice(0, 40) });
    const { predictions = {}, predicts } = known.code === code ? known : {};
    return { browser: irt.room.recall(name).browser, predictions, predicts };
  }

  const note = (changes) => irt.room.remember(name, { ...ofThisBrowser(), code, ...changes });

  function withWaiting(node, [question, text]) {
    if (!Array.isArray(node)) return node;
    const [tag, props, ...children] = node;
    if (props.id === "own-prediction") return [tag, props, `Your ${SKETCH.test(text) ? "sketch" : `prediction “${text}”`} is waiting to be counted.`];
    if (props["data-sheet"] && props["data-question"] === question) return [tag, { ...props, "data-waiting": text }, ...children];
    const chosen = props["data-question"] === question && props["data-text"] && { "aria-pressed": props["data-text"] === text };
    return [tag, { ...props, ...chosen }, ...children.map((child) => withWaiting(child, [question, text]))];
  }

  function showStrip() {
    const { predicts } = ofThisBrowser();
    if (strip) irt.room.showStrip(predicts ? withWaiting(strip, predicts) : strip);
  }

  function refresh() {
    seen = "";
    irt.room.ask();
  }

  function setAway(is) {
    if (is === isAway) return;
    isAway = is;
    refresh();
  }

  // A quiet step takes the place of the last in the history. The strip waits, since its question is in the scene.
  async function catchUp({ quiet = true } = {}) {
    if (isMoving) return;
    if (scene && !isAway && !isSame(scene, drawn)) {
      const isBusy = !irt.requests.isSettled() || irt.stage.get().moving;
      if (quiet && isBusy) return;
      const isNewStep = scene.where !== drawn?.where;
      [drawn, tally, isMoving] = [scene, scene.tally, true];
      await irt.requests.send({ place: scene.place, followed: true, isLed: true, quiet });
      isMoving = false;
      if (role.hasLeft) return;
      if (isNewStep) scrollTo(0, 0);
      return catchUp();
    }
    if (!nextStrip) return;
    [strip, nextStrip] = [nextStrip, undefined];
    showStrip();
  }

  const sayGoodbye = () => irt.transport.lastWord({ do: "leave", code, browser: ofThisBrowser().browser });

  // The scene stays, and becomes her own.
  function leave() {
    role.hasLeft = true;
    sayGoodbye();
    if (ofThisBrowser().predicts) note({ predicts: undefined });
    irt.room.become(null);
    const before = () => {
      const { place } = irt.requests.seen();
      const query = new URLSearchParams(place.query);
      if (!query.has("following")) return {};
      query.delete("following");
      return { place: { ...place, query: query.toString() }, followed: query.has("lesson") };
    };
    irt.requests.send({ before, quiet: true });
  }

  const role = {
    name,
    pause: 1,
    hasLeft: false,
    commands: {
      leave,
      return() {
        drawn = undefined;
        setAway(false);
        catchUp({ quiet: false });
      },
      predict({ question, text }) {
        note({ predicts: [question, text] });
        showStrip();
        irt.room.ask();
      },
    },
    onClosing: sayGoodbye,
    sentAlong: () => ({ tally }),
    shown(step) {
      const { place } = irt.requests.seen();
      if (step.isLed || (step.quiet && !isAway)) [led, address] = [place, location.href];
      else if (led) setAway(!isSame(place, led));
      keep();
    },
    message: () => ({ do: "follow", code, epoch, expiry, seen, is_away: isAway, ...ofThisBrowser() }),
    take(reply, message) {
      if (reply.isOver) return leave();
      if (reply.scene) ({ code, epoch, expiry, scene } = reply);
      const { predictions, predicts } = ofThisBrowser();
      const isAnswered = predicts && isSame(predicts, message.predicts) && (reply.taken || reply.isRefused || reply.notice);
      if (reply.taken) note({ predictions: { ...predictions, ...reply.taken } });
      if (isAnswered) note({ predicts: undefined });
      if (isAnswered && reply.notice) showStrip();
      if (reply.strip && message.is_away === isAway) [nextStrip, seen, role.pause] = [reply.strip, reply.seen, reply.pause];
      if (reply.scene) keep();
      // Only now is the code known as it is stored, with this browser's predictions.
      if (message.code !== code) refresh();
      catchUp();
    },
    onOtherTab() {
      showStrip();
      refresh();
    },
  };
  return role;
};
