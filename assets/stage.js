// The one Dash component (see components/server.py), which the static site mounts by itself. It shows whatever it is given.
(() => {
  const { createElement: h, useEffect, useLayoutEffect, useRef, useState } = React;
  let state = {}, rerender = (_) => {};

  (window.irt ??= {}).stage = {
    get: () => state,
    set(changes) {
      if (Object.keys(changes).every((name) => state[name] === changes[name])) return;
      state = { ...state, ...changes };
      // At once, so that a move is drawn in the frame in which it happened.
      ReactDOM.flushSync(() => rerender(state));
    },
  };

  const command = (name, label, more) => h("button", { type: "button", "data-do": name, ...more }, label);
  const Notice = ({ text }) => h("div", { role: "alert" }, text && h("p", null, h("span", null, text), command("dismiss", "OK")));

  function Dialog({ content, notice }) {
    const ref = useRef();
    useLayoutEffect(() => {
      const dialog = ref.current;
      dialog.showModal();
      return () => dialog.close();
    }, []);
    useLayoutEffect(() => {
      ref.current.querySelector("[data-first]")?.focus();
      irt.graphs.fill(ref.current);
      irt.saving.preview(ref.current);
      return () => irt.graphs.release();
    }, [content]);
    const onCancel = () => setTimeout(irt.stage.set, 0, { dialog: null });
    // A modal dialog puts the page's own notice out of reach.
    const inside = notice && h("section", { className: "messages" }, h(Notice, { text: notice }));
    return h("dialog", { ref, onCancel, "aria-labelledby": "dialog-title" }, content, inside);
  }

  function Messages({ notice, starting, waiting, mayAskAgain, tasks = [] }) {
    const progress = ({ id, text, share }) =>
      h("p", { key: id }, h("span", null, `${text}…`), h("progress", { value: share, "aria-label": "Progress" }), command("cancelTask", "Cancel", { "data-id": id }));
    const wait = waiting && h("p", null, h("span", null, waiting), mayAskAgain && command("askAgain", "Ask again"));
    const bar = starting && !starting.hasFailed && h("progress", { value: starting.share, "aria-label": "Loading" });
    const status = starting ? h("p", { className: "starting" }, h("span", null, starting.text), bar) : wait;
    return h("div", { className: "messages" }, h(Notice, { text: notice }), h("div", { role: "status" }, status, tasks.map(progress)));
  }

  function Stage({ site }) {
    const [shown, setShown] = useState(state);
    useEffect(() => {
      rerender = setShown;
      irt.site = { ...site, base: new URL(site.prefix, location.origin).href };
      irt.requests.start();
    }, []);
    const { header, banner, room, frame, dialog, modes = "", moving, meaning, starting, waiting, mayAskAgain, tasks } = shown;
    const notice = shown.warning || shown.notice;
    return h(
      "div",
      { className: `stage ${modes}`, "data-moving": moving || undefined },
      header,
      banner,
      room,
      frame,
      h(Messages, { notice: !dialog && notice, starting, waiting, mayAskAgain, tasks }),
      meaning && h("p", { className: "meaning", role: "tooltip" }, meaning),
      dialog && h(Dialog, { content: dialog, notice }),
    );
  }

  window.irt_explorer = { Stage };
})();
