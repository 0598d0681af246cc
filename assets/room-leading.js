// The presenter's role in a room. Python says with each drawing what followers may have of it (`view`), and
// this passes that on. The browser keeps her secret and a copy of the room with its last view, to open
// it again as it was if the server loses it.
(window.irt ??= {}).leading = ({ then = "" }) => {
  const name = "leading";
  const TAKEN_OVER = "The room now follows another tab of this browser.";
  const { code, secret } = irt.room.recall(name);
  const tab = Math.random();
  let view, sentView, seen = "", tally = "", again = "", isLost = false;

  const keep = (changes) => irt.room.remember(name, { ...irt.room.recall(name), ...changes });
  const wanting = (what) => () => ((then = what), irt.room.ask());
  irt.storage.remember("role", { name });
  keep({ tab });

  return {
    name,
    pause: 1,
    commands: {
      invite: wanting("invite"),
      download: wanting("download"),
      end: wanting("end"),
      // From its answer she first goes back to the question.
      again({ question }) {
        if (again === question) return;
        again = question;
        if (view?.asking) irt.room.ask();
        else irt.requests.send({ action: ["turn", -1] });
      },
    },
    sentAlong: () => ({ leads: true, tally }),
    shown(_, reply) {
      if (JSON.stringify(reply.view) === JSON.stringify(view)) return;
      view = reply.view;
      if (!view?.asked) again = "";
      irt.room.ask();
    },
    message: () => ({
      do: "lead",
      code,
      secret,
      seen,
      then,
      base: irt.site.base,
      view: isLost ? (irt.room.recall(name).view ?? view) : view !== sentView || again ? view : undefined,
      again: view?.asking && !isLost ? again : "",
      kept: isLost ? (irt.room.recall(name).kept ?? "") : undefined,
    }),
    take(reply, message) {
      isLost = Boolean(reply.isLost);
      // She has restarted the server as the invitation told her to, so it has news.
      if (isLost && document.querySelector("dialog .restarting")) then ||= "invite";
      if (isLost) return irt.room.ask();
      if (then === message.then) then = "";
      if (again === message.again && !reply.isEarly) again = "";
      // A view that comes too early is sent again. One that is refused could not bring the room back.
      if (message.view && !reply.isEarly) {
        sentView = message.view;
        keep({ view: reply.notice ? undefined : sentView });
      }
      if (reply.kept !== undefined) keep({ kept: reply.kept });
      if (reply.isOver) {
        keep({ code: undefined, secret: undefined, view: undefined });
        return irt.room.become(null);
      }
      if (!reply.seen) return;
      seen = reply.seen;
      irt.room.showStrip(reply.strip);
      if (reply.tally === tally) return;
      tally = reply.tally;
      if (tally) irt.requests.send({ quiet: true });
    },
    // Two tabs would pull the room back and forth, so the later one leads.
    onOtherTab() {
      if (irt.room.recall(name).tab === tab) return;
      irt.room.become(null);
      irt.stage.set({ notice: TAKEN_OVER });
    },
  };
};
