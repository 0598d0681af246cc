// A follower's role in a room. The tab goes where the presenter is, unless its user has gone elsewhere herself:
// she is then *away*. All tabs of a browser have one name in the room, and so one prediction.
(window.irt ??= {}).following = ({ code, epoch = "", expiry = 0, address = location.href, isAway = false, tally = "" }) => {
  const name = "following";
  // `scene` is the presenter's, `drawn` the last of hers that was asked for here, and `led` where that went.
  let scene, drawn, led, strip, predicts, seen = "", isMoving = false;
  isAway ||= address !== location.href;

  const isSame = (one, other) => JSON.stringify(one) === JSON.stringify(other);
  const keep = () => irt.storage.remember("role", { name, code, epoch, expiry, address, isAway, tally });

  function ofThisBrowser() {
    const known = irt.room.recall(name);
    if (!known.browser) irt.room.remember(name, { browser: crypto.getRandomValues(new Uint32Array(4)).join(".").slice(0, 40) });
    return { browser: irt.room.recall(name).browser, predictions: known.code === code ? known.predictions : {} };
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
    if (strip) irt.room.showStrip(strip);
    strip = undefined;
  }

  // The scene stays, and becomes her own.
  function leave() {
    role.hasLeft = true;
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
        predicts = [question, text];
        irt.room.ask();
      },
    },
    sentAlong: () => ({ tally }),
    shown(step) {
      const { place } = irt.requests.seen();
      if (step.isLed || (step.quiet && !isAway)) [led, address] = [place, location.href];
      else if (led) setAway(!isSame(place, led));
      keep();
    },
    message: () => ({ do: "follow", code, epoch, expiry, seen, is_away: isAway, predicts, ...ofThisBrowser() }),
    take(reply, message) {
      if (reply.isOver) return leave();
      if (reply.scene) ({ code, epoch, expiry, scene } = reply);
      if (reply.taken) {
        const { browser, predictions } = ofThisBrowser();
        irt.room.remember(name, { browser, code, predictions: { ...predictions, ...reply.taken } });
      }
      // Without a room the prediction waits for it to come back.
      if (predicts === message.predicts && (reply.scene || reply.notice)) predicts = undefined;
      if (reply.strip && message.is_away === isAway) [strip, seen, role.pause] = [reply.strip, reply.seen, reply.pause];
      if (reply.scene) keep();
      // Only now is the code known as it is stored, with this browser's predictions.
      if (message.code !== code) refresh();
      catchUp();
    },
    onOtherTab: refresh,
  };
  return role;
};
