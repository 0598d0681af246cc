// A live room (components/rooms). A tab has one *role* in it at most, leading or following, which outlasts a
// reload. The role says what to send and what to do with the reply; this file sends, one message at a time.
(window.irt ??= {}).room = (() => {
  const UNREACHED = "The server could not do that just now. Try again in a moment.";
  const RETRY_SECONDS = 1;
  const HIDDEN_SECONDS = 3;
  const unsaved = new Map();
  const on = (type, listener) => document.addEventListener(type, listener);
  let role, timer, isAsking = false, isWanted = false, isStarting = false, failures = 0;

  // What all tabs of this browser know. If it may store nothing, this tab knows it alone.
  function recall(key) {
    try {
      return unsaved.get(key) ?? JSON.parse(localStorage.getItem(irt.storage.named(key))) ?? {};
    } catch {
      return {};
    }
  }

  function remember(key, value) {
    try {
      localStorage.setItem(irt.storage.named(key), JSON.stringify(value));
      unsaved.delete(key);
    } catch {
      unsaved.set(key, value);
    }
  }

  const drawn = (tree) => irt.draw.rows(tree)(0);

  function showStrip(tree) {
    irt.stage.set({ room: tree && drawn(tree) });
    irt.sketching.refresh();
  }

  function tell({ dialog, notice, download }) {
    if (dialog) irt.stage.set({ dialog: drawn(dialog) });
    if (notice) irt.stage.set({ notice });
    if (download) irt.saving.save(download);
  }

  function countFailures(count) {
    failures = count;
    document.documentElement.toggleAttribute("data-room-lost", failures > 1);
  }

  async function ask() {
    clearTimeout(timer);
    isWanted = isAsking;
    if (isAsking || !role) return;
    const [asker, message, start] = [role, role.message(), performance.now()];
    isAsking = true;
    const reply = await irt.transport.room(message);
    isAsking = false;
    if (role !== asker) return ask();
    countFailures(reply && !reply.isOutOfReach ? 0 : failures + 1);
    // After a failure at random, so that a whole room does not come back at once.
    const pause = !reply ? RETRY_SECONDS * (0.5 + Math.random()) : document.hidden ? HIDDEN_SECONDS : (reply.pause ?? role.pause);
    const isUrgent = isWanted && reply;
    timer = setTimeout(ask, isUrgent ? 0 : 1000 * pause - (reply ? performance.now() - start : 0));
    if (!reply) return;
    role.take(reply, message);
    tell(reply);
  }

  function become(next) {
    role = next;
    countFailures(0);
    showStrip(null);
    if (!role) irt.storage.remember("role", null);
    ask();
  }

  async function askOnce(message) {
    const reply = (await irt.transport.room(message)) ?? { notice: UNREACHED };
    tell(reply);
    return reply;
  }

  function openDoor() {
    const { code, kept } = recall("leading");
    return askOnce({ do: "door", own: code, has_tallies: Boolean(kept) });
  }

  function join(code) {
    irt.stage.set({ dialog: null, notice: "" });
    become(irt.following({ code }));
  }

  function lead() {
    role?.commands.leave?.();
    become(irt.leading({ then: "invite" }));
    irt.requests.send({ quiet: true });
  }

  const commands = {
    door: () => (role?.commands.invite ?? openDoor)(),
    join: ({ text }) => join(text),
    resume: lead,
    async start() {
      if (isStarting) return;
      isStarting = true;
      const { code, secret } = await askOnce({ do: "start" });
      isStarting = false;
      if (!code) return;
      remember("leading", { code, secret });
      lead();
    },
    tallies: () => askOnce({ do: "tallies", kept: recall("leading").kept }),
  };
  const perform = (given) => (commands[given.room] ?? role?.commands[given.room])?.(given);

  on("click", (event) => {
    const button = event.target.closest("button[data-room]");
    if (button && event.detail < 2) perform(button.dataset);
  });
  on("submit", (event) => {
    event.preventDefault();
    perform({ ...event.target.dataset, text: new FormData(event.target).get("text") });
  });
  on("visibilitychange", () => document.hidden || ask());
  addEventListener("pagehide", () => role?.onClosing?.());
  addEventListener("storage", ({ key }) => role && key === irt.storage.named(role.name) && role.onOtherTab());

  return {
    start() {
      if (!irt.site.hasRooms) return;
      const kept = irt.storage.recall("role");
      const [isInvited, code] = [location.href.startsWith(`${irt.site.base}join`), location.hash.slice(1)];
      const enter = () => (code ? join(code) : askOnce({ do: "door", is_invited: true }));
      if (isInvited) history.replaceState(null, "", irt.site.base);
      // Once the page has been drawn, since that closes any dialog.
      if (isInvited) setTimeout(() => irt.requests.send({ quiet: true }).then(enter));
      else if (kept?.name === "following") become(irt.following(kept));
      else if (kept && recall("leading").secret) become(irt.leading({}));
    },
    // Further parts of a request to draw.
    sentAlong: () => role?.sentAlong(),
    shown: (step, reply) => role?.shown(step, reply),
    ask,
    become,
    perform,
    showStrip,
    recall,
    remember,
  };
})();
