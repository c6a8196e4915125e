// Conveniences for the admin pages. Every page also works without them.

document.addEventListener("submit", (event) => {
  const question = event.submitter?.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

document.addEventListener("change", ({ target }) => {
  if (target.matches("[data-select-all]")) {
    for (const box of target.form.querySelectorAll("[name=id]")) box.checked = target.checked;
  } else if (target.matches("[data-preview] :is([name=role], [name=intent])")) {
    preview(target.form);
  }
});

let latest = 0;

/** Show the result of the review form without leaving the page or losing the focus. */
async function preview(form) {
  const turn = ++latest;
  const sent = fields(form);
  const response = await fetch(form.getAttribute("action"), { method: "POST", body: sent });
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html").querySelector("main");
  if (turn !== latest || `${fields(form)}` !== `${sent}`) return;
  if (!fresh?.querySelector("[data-preview]")) return form.requestSubmit(form.querySelector("#update"));
  const focused = document.activeElement.id;
  document.querySelector("main").replaceWith(fresh);
  document.getElementById(focused)?.focus({ preventScroll: true });
}

function fields(form) {
  return new URLSearchParams(new FormData(form));
}
