// The two steps of homework that carry students' names, which therefore must not be noted as unfinished.
(() => {
  let isBusy = false;

  async function once(work) {
    if (isBusy) return;
    isBusy = true;
    await work().finally(() => (isBusy = false));
  }

  document.addEventListener("submit", (event) => {
    const form = event.target;
    if (!(form instanceof HTMLFormElement && form.dataset.submits)) return;
    event.preventDefault();
    const action = [...JSON.parse(form.dataset.submits), ...new FormData(form).values()];
    once(() => irt.requests.send({ before: () => ({ action }), seen: irt.requests.seen() }));
  });

  document.addEventListener("click", (event) => {
    const button = event.target instanceof HTMLElement && event.target.closest("button");
    if (button && button.form?.dataset.submits && event.detail > 1) event.preventDefault();
    if (!button || !button.dataset.forData) return;
    const table = new File([button.dataset.forData], button.dataset.name);
    once(async () => {
      await irt.requests.send({ place: { path: "/data", query: "", fragment: "" } });
      irt.tasks.run({ action: ["open"], chosen: [table], opens: true });
    });
  });
})();
