// The one Dash component (see components/server.py). It shows whatever it is given.
(() => {
  const { createElement: h, useEffect, useLayoutEffect, useRef, useState } = React;
  let state = {}, rerender = () => {};

  (window.irt ??= {}).stage = {
    set(changes) {
      if (Object.keys(changes).every((name) => state[name] === changes[name])) return;
      state = { ...state, ...changes };
      // At once, so that a move is drawn in the frame in which it happened.
      ReactDOM.flushSync(() => rerender(state));
    },
  };

  function Dialog({ children }) {
    const ref = useRef();
    useLayoutEffect(() => {
      const dialog = ref.current;
      dialog.showModal();
      return () => dialog.close();
    }, []);
    const onCancel = () => setTimeout(irt.stage.set, 0, { dialog: null });
    return h("dialog", { ref, onCancel, "aria-labelledby": "dialog-title" }, children);
  }

  const command = (name, label) => h("button", { type: "button", "data-do": name }, label);

  function Messages({ notice, warning, waiting, task }) {
    return h(
      "div",
      { className: "messages" },
      h("div", { role: "alert" }, (warning || notice) && h("p", null, h("span", null, warning || notice), command("dismiss", "OK"))),
      h(
        "div",
        { role: "status" },
        waiting && h("p", null, h("span", null, waiting)),
        task && h("p", null, h("span", null, `${task.text}…`), h("progress", { value: task.share, "aria-label": "Progress" }), command("cancelTask", "Cancel")),
      ),
    );
  }

  function Stage({ site, reply, busy, setProps }) {
    const [shown, setShown] = useState(state);
    useEffect(() => {
      rerender = setShown;
      // Dash must have finished its own start before it hears a request.
      setTimeout(irt.requests.start, 0, site, setProps);
    }, []);
    useEffect(() => void (irt.requests.callbackRuns = busy), [busy]);
    useEffect(() => void (reply && irt.requests.receive(reply)), [reply]);
    const { header, banner, frame, dialog, modes = "", moving, meaning, notice, warning, waiting, task } = shown;
    return h(
      "div",
      { className: `stage ${modes}`, "data-moving": moving || undefined },
      header,
      banner,
      frame,
      h(Messages, { notice, warning, waiting, task }),
      meaning && h("p", { className: "meaning", role: "tooltip" }, meaning),
      dialog && h(Dialog, null, dialog),
    );
  }

  window.irt_explorer = { Stage };
})();
