// Keys, and page changes without a reload. The server renders every page and holds all state.
// An element with data-key is pressed, or focused, by that key. Keys typed during a request wait for its page.
"use strict";

const TEXT_FIELD = "textarea, input:not([type=checkbox], [type=hidden])";
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
let busy = false;
let waiting = [];

const unsaved = () =>
  all("form[data-autosave]").find((form) => all(TEXT_FIELD, form).some((field) => field.value !== field.defaultValue));

function request(form, button) {
  const fields = new URLSearchParams(new FormData(form, button));
  const address = form.getAttribute("action");
  return form.method === "post" ? [address, { method: "POST", body: fields }] : [`${address}?${fields}`];
}

async function fetchPage(address, options) {
  const response = await fetch(address, options).catch(() => {
    throw new Error("Not saved: the marking screen has stopped. Start it again, and open its new address.");
  });
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  if (!response.ok) throw new Error(page.getElementById("problem")?.textContent ?? "Something failed on our side.");
  return [page, response.url];
}

// Runs the requests in turn, and shows the last one's page, or the first that has a warning.
async function go(...requests) {
  if (busy) return;
  busy = true;
  document.documentElement.ariaBusy = "true";
  try {
    let page, address;
    for (const one of requests) {
      [page, address] = await fetchPage(...one);
      if (page.getElementById("warning").textContent) break;
    }
    show(page, address);
  } catch (error) {
    document.getElementById("warning").textContent = error.message;
    waiting = [];
  }
  busy = false;
  document.documentElement.ariaBusy = "false";
  while (!busy && waiting.length) press(waiting.shift(), true);
}

function show(page, address) {
  const ticks = new Map(all("[data-keep]").map((box) => [box.dataset.keep, box.checked]));
  const scrolled = new Map(all("[data-scroll]").map((pane) => [pane.dataset.scroll, pane.scrollTop]));
  if (page.getElementById("warning").textContent) waiting = []; // they were typed for another state
  document.title = page.title;
  document.body.replaceWith(page.body);
  if (address !== location.href) history.pushState(null, "", address);
  for (const box of all("[data-keep]")) box.checked = ticks.get(box.dataset.keep) ?? box.checked;
  for (const pane of all("[data-scroll]")) pane.scrollTop = scrolled.get(pane.dataset.scroll) ?? 0;
  arrive();
}

function arrive() {
  const notebook = document.querySelector(".student main");
  const start = notebook?.scrollTop ? null : notebook?.querySelector(".cell:has(.score)");
  (notebook?.querySelector(".evidence") ?? start)?.scrollIntoView({ block: "center" });
  (document.querySelector("[autofocus]") ?? notebook)?.focus();
}

function leave(next, form) {
  const first = unsaved();
  go(...(first && first !== form ? [request(first)] : []), next);
}

function focus(field) {
  const row = field.closest("details");
  if (row) row.open = true;
  field.focus();
  row?.scrollIntoView({ block: "nearest" });
  if (field.matches("input")) field.select();
  else field.setSelectionRange(field.value.length, field.value.length);
}

// Returns true if the key was used. The browser does nothing for a key that waited, so that is done here.
function press(key, waited) {
  const active = document.activeElement;
  if (active.matches(TEXT_FIELD)) {
    if (key.name === "Escape") active.blur();
    else if (key.name === "Enter" && !key.shift) active.form.requestSubmit(active.form.querySelector("[data-default]"));
    else if (waited && key.name.length === 1) active.setRangeText(key.name, active.selectionStart, active.selectionEnd, "end");
    else return false;
    return true;
  }
  if (key.name === "Enter" && active.matches("a, button, summary")) {
    if (waited) active.click();
    return waited;
  }
  const steps = all("[data-step]");
  if ((key.name === "j" || key.name === "k") && steps.length) {
    const here = steps.findIndex((step) => step === active || step.parentElement.contains(active));
    steps[Math.max(0, Math.min(steps.length - 1, here + (key.name === "j" ? 1 : -1)))].focus();
    return true;
  }
  // Where digits need Shift, as on French keyboards, the digit wins.
  const target = [key.name, key.shift && `Shift+${key.code}`]
    .map((name) => all("[data-key]").find((element) => element.dataset.key === name))
    .find(Boolean);
  if (target?.matches(TEXT_FIELD)) focus(target);
  else target?.click();
  return Boolean(target);
}

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing || event.key === "Shift") return;
  const key = { name: event.key, code: event.code, shift: event.shiftKey };
  const types = document.activeElement.matches(TEXT_FIELD) && key.name !== "Enter";
  if (event.repeat && !types && !/^(j|k|Tab|Arrow(Up|Down)|Page\w+)$/.test(key.name)) event.preventDefault();
  else if (busy) {
    waiting.push(key);
    event.preventDefault();
  } else if (press(key, false)) event.preventDefault();
});

document.addEventListener("submit", (event) => {
  event.preventDefault();
  leave(request(event.target, event.submitter), event.target);
});

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href^='/']:not([download])");
  const { focus: field, tick } = event.target.closest("button")?.dataset ?? {};
  const row = event.target.closest("summary[data-step]")?.parentElement;
  if (link && !(event.ctrlKey || event.metaKey || event.shiftKey)) {
    event.preventDefault();
    leave([link.href]);
  } else if (field) focus(document.getElementById(field));
  else if (tick) {
    const boxes = all(`[name=${tick}]`);
    const ticked = boxes.every((box) => box.checked);
    for (const box of boxes) box.checked = !ticked;
  } else if (row && !row.open) {
    event.preventDefault();
    focus(row.querySelector("[name=points]"));
    document.getElementById(row.dataset.shows)?.scrollIntoView({ block: "center" });
  }
});

addEventListener("popstate", () => leave([location.href]));
addEventListener("beforeunload", (event) => (unsaved() || busy) && event.preventDefault());
arrive();
