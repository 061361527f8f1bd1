// Shows markup that dashboard/markup.py has escaped, and acts on a click: follow a link, copy, or save a file.

function save(name, address) {
  Object.assign(document.createElement("a"), { href: address, download: name }).click();
}

// The server makes the file when it is asked, so what was typed just before must reach it first.
async function download(button) {
  if (button.ariaBusy) return;
  button.ariaBusy = "true";
  try {
    await window.capsuleDrafts?.settled();
    const response = await fetch(button.dataset.download);
    if (!response.ok) throw new Error(await response.text());
    const address = URL.createObjectURL(await response.blob());
    save(button.dataset.name, address);
    setTimeout(() => URL.revokeObjectURL(address), 60_000);
  } catch (error) {
    alert(`Nothing was downloaded. ${error.message}`);
  }
  button.ariaBusy = null;
}

async function saveChart({ chart, format }) {
  const plot = document.querySelector(`.st-key-${chart} .js-plotly-plot`);
  const paper = getComputedStyle(document.querySelector(".stApp")).backgroundColor;
  const figure = { data: plot.data, layout: { ...plot.layout, paper_bgcolor: paper } };
  const size = { width: plot.clientWidth, height: plot.clientHeight, scale: format === "png" ? 3 : 1 };
  save(`${chart}.${format}`, await window.Plotly.toImage(figure, { format, ...size }));
}

async function copy(button) {
  const source = button.parentElement.querySelector(".copied");
  window.getSelection().selectAllChildren(source);
  // The clipboard's API is missing on a shared server without HTTPS.
  await (navigator.clipboard?.writeText(source.textContent) ?? document.execCommand("copy"));
  button.textContent = "Copied";
}

// An act may take the words that are selected in a message. Its paragraphs are parted by line breaks.
function act(button) {
  const asked = JSON.parse(button.dataset.act);
  if (!("selection" in button.dataset)) return asked;
  const selection = window.getSelection();
  const letter = document.querySelector(".letter");
  if (!selection.rangeCount || !selection.containsNode(letter, true)) return [...asked, ""];
  const range = selection.getRangeAt(0);
  if (!letter.contains(range.startContainer)) range.setStart(letter, 0);
  if (!letter.contains(range.endContainer)) range.setEnd(letter, letter.childNodes.length);
  return [...asked, selection.toString()];
}

// Streamlit reports no click on a chart's labels. One that leads somewhere has its target as its name.
function followLabels(chart, follow) {
  const container = document.querySelector(`.st-key-${chart}`);
  if (!container) return;
  container.onclick = (event) => {
    const index = event.target.closest(".annotation")?.dataset.index;
    const target = container.querySelector(".js-plotly-plot")?.layout.annotations?.[index]?.name;
    if (target) follow(target);
  };
}

// When the button that had the focus is redrawn, the focus falls out of its dialog, which then no longer hears Escape.
function closeUnfocusedDialog(event) {
  if (event.key === "Escape" && event.target === document.body) {
    document.querySelector('[role="dialog"] button[aria-label="Close"]')?.click();
  }
}

// The page follows a fit that it was seen to wait for, but not while a note is being typed or a message is open.
function followFit(root) {
  window.capsuleAwaited = root.querySelector("[data-awaited]")?.dataset.awaited ?? window.capsuleAwaited;
  const ready = root.querySelector("[data-ready]");
  if (!ready?.isConnected || ready.dataset.ready !== window.capsuleAwaited) return;
  if (document.querySelector('.writing:focus, [role="dialog"]')) return void setTimeout(() => followFit(root), 200);
  window.capsuleAwaited = undefined;
  ready.querySelector("button").click();
}

export default function ({ data, parentElement, setTriggerValue }) {
  document.body.onkeydown = closeUnfocusedDialog;
  const root = parentElement.querySelector(".capsule");
  if (root.shown !== data) {
    const scrolled = root.querySelector(".choices")?.scrollTop;
    const focused = root.contains(document.activeElement) && document.activeElement.dataset.target;
    root.innerHTML = root.shown = data;
    [...root.querySelectorAll("button")].find((button) => button.dataset.target === focused)?.focus();
    // The reader opens on what was looked for, but does not go back there when the same text is drawn again.
    const text = root.querySelector(".letter")?.textContent;
    if (text !== root.text) setTimeout(() => root.querySelector("mark.opened")?.scrollIntoView({ block: "nearest" }), 100);
    root.text = text;
    const list = root.querySelector(".choices");
    const chosen = list?.querySelector("[aria-current]");
    // Another page of a list starts at its top.
    const first = list?.querySelector("button")?.dataset.target;
    if (list) list.scrollTop = first === root.first ? scrolled : 0;
    root.first = first;
    if (chosen) {
      const offset = chosen.offsetTop - list.scrollTop;
      if (offset < 0 || offset > list.clientHeight - chosen.offsetHeight) list.scrollTop = chosen.offsetTop - 60;
    }
  }
  root.onclick = (event) => {
    const clicked = event.target.closest("[data-target], [data-chart], [data-copy], [data-download], [data-act]");
    if (!clicked || (clicked.tagName !== "BUTTON" && !window.getSelection().isCollapsed)) return;
    if (clicked.dataset.chart) saveChart(clicked.dataset);
    else if (clicked.dataset.download) download(clicked);
    else if (clicked.dataset.copy) copy(clicked);
    else if (!clicked.dataset.act) setTriggerValue("target", clicked.dataset.target);
    else if (event.detail < 2) setTriggerValue("act", act(clicked)); // by a second click, another row is there
  };
  root.onkeydown = (event) => void (event.key === "Enter" && event.target.role === "link" && event.target.click());
  root.onmousedown = (event) => !event.target.closest("[data-selection]"); // or pressing it would end the selection
  const chart = root.querySelector("[data-chart]")?.dataset.chart;
  if (chart) followLabels(chart, (target) => setTriggerValue("target", target));
  followFit(root);
}
