// Connects buttons, boxes and keys to the rest by their data attributes (see components/widgets/controls.py).
(() => {
  const TEXT_ENTRY = "input:not([type=range], [type=file]), textarea";
  const PASTED = "pasted cells";
  const root = document.documentElement;
  const on = (type, listener) => document.addEventListener(type, listener);
  // Cells that were pasted and not yet opened, by page. They may be responses, so they are never stored.
  const pasted = {};
  let edit, typedAhead;

  function openPasted(control, text) {
    const page = location.pathname;
    pasted[page] = text;
    irt.tasks.start(control, [new File([text], PASTED)], () => delete pasted[page]);
  }

  const commands = {
    dismiss: () => irt.stage.set({ notice: "", warning: "", meaning: null }),
    closeDialog: () => irt.stage.set({ dialog: null }),
    pickSlider: ({ dataset }) => irt.picker.pick(dataset.name),
    showTheRest: () => irt.picker.showTheRest(),
    askAgain: () => irt.requests.askAgain(),
    cancelTask: ({ dataset }) => irt.tasks.giveUp(dataset.id),
    savePicture: ({ dataset }) => irt.saving.picture(dataset.name, dataset.caption),
    fullScreen: () => root.requestFullscreen?.().catch(() => {}),
    leaveFullScreen: () => document.fullscreenElement && document.exitFullscreen(),
    chooseFile: (button) => button.parentElement.querySelector("[type=file]").click(),
    sendText: (button) => openPasted(button, button.closest("dialog").querySelector("textarea").value),
    undo: ({ dataset }) => irt.requests.send({ undo: dataset.document }),
    offerRecent({ dataset }) {
      const before = async () => ({ action: ["recent", await irt.documents.recent(irt.requests.shelf(dataset.document))] });
      irt.requests.send({ before, seen: irt.requests.seen() });
    },
    reopen: ({ dataset }) => irt.requests.send({ before: () => irt.documents.reopen(dataset.copy) }),
    switchTheme() {
      root.dataset.theme = localStorage.irtTheme = irt.graphs.isDark() ? "light" : "dark";
    },
    // The clipboard API is missing on a plain-HTTP classroom server; this works there too.
    copy(button) {
      button.parentElement.querySelector("input").select();
      if (document.execCommand("copy")) button.dataset.done = "";
    },
  };
  try {
    if (localStorage.irtTheme) root.dataset.theme = localStorage.irtTheme;
  } catch {
    // An embedded page may be denied storage; it follows the system's theme.
  }

  // A link's action, such as turning to a lesson's next step, goes on from wherever the steps before it end.
  const stepOf = (control, ...more) => ({
    action: [...JSON.parse(control.dataset.action), ...more],
    documents: control.dataset.with?.split(" "),
    seen: control.matches("a") ? undefined : irt.requests.seen(),
  });

  function save(box) {
    if (edit?.box !== box) edit = { box, merge: `typing ${Math.random()}` };
    irt.requests.sendSoon({ ...stepOf(box, box.value), merge: edit.merge, quiet: true });
  }

  async function act(control) {
    if (!control.dataset.opensBox) return irt.requests.send(stepOf(control));
    // What is typed before the box has come belongs in it, and is no shortcut. It waits in the step's action.
    const step = stepOf(control);
    typedAhead = step.action;
    await irt.requests.send(step);
    typedAhead = undefined;
    irt.stage.set({ meaning: null });
    const [box, text] = [document.querySelector("dialog")?.querySelector("textarea"), step.action[1]];
    if (!box || !text) return;
    box.value = text.slice(0, box.maxLength);
    save(box);
  }

  function holdAhead(text) {
    typedAhead[1] = text;
    irt.stage.set({ meaning: text });
    irt.requests.noteUnfinished();
  }

  function typeAhead(event) {
    const [text, typed] = [typedAhead[1], event.key === "Enter" ? "\n" : event.key];
    if (typed.length === 1) event.preventDefault();
    holdAhead(typed === "Backspace" ? text.slice(0, -1) : text + (typed.length === 1 ? typed : ""));
  }

  on("click", (event) => {
    if (irt.pointing.endsADrag()) return;
    const link = event.target.closest("a[href^='./']:not([target])");
    if (link && (event.ctrlKey || event.metaKey || event.shiftKey)) return;
    if (link) event.preventDefault();
    const control = link ?? event.target.closest("button, .badge[data-action]");
    // After the first click of a double click, something else may lie under the pointer.
    if (!control || (event.detail > 1 && !control.dataset.repeats)) return;
    if (control.dataset.play) irt.dragging.play(control.dataset.play);
    if (control.dataset.do) commands[control.dataset.do](control);
    else if (control.dataset.task) irt.tasks.start(control);
    else if (irt.preview.owns(control)) irt.preview.use(control);
    if (control.dataset.action) act(control);
    else if (link) irt.requests.go(link.getAttribute("href"), { resume: "resume" in link.dataset });
  });

  on("input", ({ target }) => {
    if (!target.matches(TEXT_ENTRY)) return;
    target.inUse = true;
    if (target.dataset.saves) save(target);
    if (target.dataset.pasted) pasted[location.pathname] = target.value;
  });

  on("change", ({ target }) => {
    if (target.dataset.slider) return;
    target.inUse = false;
    if (target.type === "file") {
      if (target.files.length) irt.tasks.start(target, [...target.files]);
      target.value = "";
    } else if (target.dataset.task) irt.tasks.start(target);
    else if (irt.preview.owns(target)) irt.preview.use(target, target.value);
    else if (target.dataset.saves) {
      save(target);
      irt.requests.sendNow();
      edit = undefined;
    } else if (target.dataset.action) irt.requests.send(stepOf(target, target.value));
    else if (target.dataset.set) irt.requests.set(target, target.dataset.set);
  });

  on("focusin", ({ target }) => {
    if (target.dataset.pasted) target.value = pasted[location.pathname] ?? "";
  });
  on("focusout", ({ target }) => target.matches?.(TEXT_ENTRY) && (target.inUse = false));

  on("keydown", (event) => {
    const { target, key } = event;
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (typedAhead) return typeAhead(event);
    if (irt.dragging.isPlaying()) {
      event.preventDefault();
      return irt.dragging.release();
    }
    if (key === " " && target.dataset.slider) {
      event.preventDefault();
      return irt.dragging.play(target.dataset.slider);
    }
    if (key === "Escape") commands.dismiss();
    // Once an answer is given, the arrow keys step through the lesson again.
    if (key === "Enter" && target.dataset.letsGo) return target.blur();
    const goesPastTheEnd = target.dataset.letsGo && key === "ArrowRight" && target.selectionStart === target.value.length;
    const keepsArrows = key.startsWith("Arrow") && target.matches("input");
    const keepsKey = target.matches(`${TEXT_ENTRY}, select`) && !key.startsWith("Page");
    if (((keepsArrows || keepsKey) && !goesPastTheEnd) || document.querySelector("dialog")) return;
    // A number that is typed at a question goes straight into its box.
    const box = /^[\d.,-]$/.test(key) && document.querySelector("input[data-answers]");
    if (box instanceof HTMLInputElement) return box.focus(), box.select();
    const control = document.querySelector(`[aria-keyshortcuts~="${CSS.escape(key)}" i]`);
    if (!(control instanceof HTMLElement)) return;
    event.preventDefault();
    if (target.matches(TEXT_ENTRY)) target.blur();
    if (control.dataset.answers) control.focus();
    else control.click();
  });

  // Files dropped, or cells pasted, anywhere on a page go to its file chooser.
  const chooser = () => document.querySelector("dialog input[type=file]") ?? document.querySelector("input[type=file]");
  on("dragover", (event) => event.preventDefault());
  on("drop", (event) => {
    if (!event.dataTransfer.files.length) return;
    event.preventDefault();
    if (chooser()) irt.tasks.start(chooser(), [...event.dataTransfer.files]);
  });
  on("paste", (event) => {
    const text = event.clipboardData.getData("text/plain");
    if (typedAhead) {
      event.preventDefault();
      return holdAhead(typedAhead[1] + text);
    }
    // In a preview it is more likely a key that missed its box, and must not undo the choices made there.
    if (event.target.matches(TEXT_ENTRY) || irt.preview.isOpen()) return;
    if (text.includes("\n") && chooser()) openPasted(chooser(), text);
  });
})();
