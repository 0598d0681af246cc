// Connects controls to the rest by their data attributes (see components/widgets/controls.py).
(() => {
  const HOVER_MS = 30;
  const TEXT_ENTRY = "input:not([type=range], [type=file]), textarea";
  const root = document.documentElement;
  const on = (type, listener) => document.addEventListener(type, listener);
  const sliderNear = (target) =>
    target.closest?.("[data-drag]")?.dataset.drag ?? target.closest?.(".slider")?.querySelector("[data-slider]").dataset.slider;
  let hovering, pressed, swallowClick;

  const commands = {
    dismiss: () => irt.stage.set({ notice: "", warning: "", meaning: null }),
    closeDialog: () => irt.stage.set({ dialog: null }),
    cancelTask: () => irt.tasks.cancel(),
    savePicture: ({ dataset }) => irt.saving.picture(dataset.name, dataset.caption),
    fullScreen: () => root.requestFullscreen?.().catch(() => {}),
    leaveFullScreen: () => document.fullscreenElement && document.exitFullscreen(),
    chooseFile: (button) => button.parentElement.querySelector("[type=file]").click(),
    sendText: (button) => irt.tasks.start(button, [new File([button.closest("dialog").querySelector("textarea").value], "pasted cells")]),
    undo({ dataset }) {
      const before = async () => ((await irt.documents.undo(dataset.document)) ? "" : "There is nothing to undo.");
      irt.requests.send({ before });
    },
    switchTheme() {
      const isDark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
      root.dataset.theme = localStorage.irtTheme = isDark ? "light" : "dark";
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

  function act(control, ...more) {
    const action = [...JSON.parse(control.dataset.action), ...more];
    irt.requests.send({ action, documents: control.dataset.with?.split(" ") });
  }

  on("click", (event) => {
    if (swallowClick) return (swallowClick = false);
    const link = event.target.closest("a[href^='./']:not([target])");
    if (link && !(event.ctrlKey || event.metaKey || event.shiftKey)) {
      event.preventDefault();
      return irt.requests.go(link.getAttribute("href"), { resume: "resume" in link.dataset });
    }
    const control = event.target.closest("button, svg[data-action]");
    if (control?.dataset.play) irt.dragging.play(control.dataset.play);
    if (control?.dataset.do) commands[control.dataset.do](control);
    else if (control?.dataset.task) irt.tasks.start(control);
    if (control?.dataset.action) act(control);
  });

  on("input", ({ target }) => {
    if (target.dataset.slider) irt.dragging.move(target.dataset.slider);
    else if (target.matches(TEXT_ENTRY)) target.inUse = true;
  });

  on("change", ({ target }) => {
    if (target.dataset.slider) return pressed || irt.dragging.releaseAfterPause();
    target.inUse = false;
    if (target.type === "file") {
      if (target.files.length) irt.tasks.start(target, [...target.files]);
      target.value = "";
    } else if (target.dataset.task) irt.tasks.start(target);
    else if (target.dataset.action) act(target, target.value);
    else if (target.dataset.set) irt.requests.send({ changes: { [target.dataset.set]: target.value } });
  });

  const explain = (target) => irt.stage.set({ meaning: target.getAttribute?.("aria-description") });

  on("focusin", ({ target }) => {
    if (target.matches(".term, :focus-visible")) setTimeout(explain, 0, target);
    if (target.dataset.slider) irt.dragging.prepare(target.dataset.slider);
  });
  on("focusout", ({ target }) => target.matches?.(TEXT_ENTRY) && (target.inUse = false));

  on("pointerover", ({ target }) => {
    if (pressed) return;
    explain(target);
    clearTimeout(hovering);
    hovering = setTimeout(irt.dragging.prepare, HOVER_MS, sliderNear(target));
  });

  on("pointerdown", (event) => {
    if (event.button) return;
    // The press that stops playing must not start it again.
    swallowClick = irt.dragging.isPlaying() && Boolean(event.target.closest("[data-play]"));
    if (irt.dragging.isPlaying()) irt.dragging.release();
    const name = sliderNear(event.target);
    const handle = event.target.closest("[data-drag]");
    const range = name && irt.dragging.rangeOf(name);
    if (!range || !(handle || event.target === range)) return;
    irt.dragging.prepare(name);
    pressed = {};
    if (!handle) return;
    const box = handle.closest(".area").getBoundingClientRect();
    const { from, span } = handle.dataset;
    const [origin, start] = from ? [box.left, from] : [event.clientX, range.dataset.held];
    const follow = ({ clientX }) => irt.dragging.move(name, Number(start) + ((clientX - origin) / box.width) * span);
    pressed = { follow, x: event.clientX, jumps: Boolean(from) };
    if (from && event.pointerType === "mouse") follow(event);
  });

  on("pointermove", (event) => {
    if (!pressed?.follow || (!pressed.moved && Math.abs(event.clientX - pressed.x) < 3)) return;
    pressed.moved = true;
    pressed.follow(event);
  });

  function letGo(event) {
    if (!pressed) return;
    if (pressed.jumps && event.type === "pointerup") pressed.follow(event);
    swallowClick = pressed.moved;
    pressed = undefined;
    setTimeout(() => (swallowClick = false));
    irt.dragging.release();
  }
  on("pointerup", letGo);
  on("pointercancel", letGo);

  on("keydown", (event) => {
    const { target, key } = event;
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (irt.dragging.isPlaying()) {
      event.preventDefault();
      return irt.dragging.release();
    }
    if (key === " " && target.dataset.slider) {
      event.preventDefault();
      return irt.dragging.play(target.dataset.slider);
    }
    if (key === "Escape") commands.dismiss();
    const keepsArrows = key.startsWith("Arrow") && target.matches("input");
    const keepsKey = target.matches(`${TEXT_ENTRY}, select`) && !key.startsWith("Page");
    if (keepsArrows || keepsKey || document.querySelector("dialog")) return;
    const control = document.querySelector(`[aria-keyshortcuts~="${CSS.escape(key)}" i]`);
    if (control) event.preventDefault();
    control?.click();
  });

  // Files dropped, or cells pasted, anywhere on a page go to its file chooser.
  function bring(event, files) {
    const chooser = document.querySelector("input[type=file]");
    event.preventDefault();
    if (chooser && files.length) irt.tasks.start(chooser, files);
  }
  on("dragover", (event) => event.preventDefault());
  on("drop", (event) => event.dataTransfer.files.length && bring(event, [...event.dataTransfer.files]));
  on("paste", (event) => {
    const text = event.clipboardData.getData("text/plain");
    if (text.includes("\n") && !event.target.matches(TEXT_ENTRY)) bring(event, [new File([text], "pasted cells")]);
  });
})();
