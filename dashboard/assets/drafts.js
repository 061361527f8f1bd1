// Boxes for names and notes. Each keystroke is kept in the browser until the server says that it is on disk, so
// closing a box, leaving the page or losing the connection loses nothing. One courier on every page does the sending.

const PREFIX = "capsule-draft:";
const PAUSE_MS = 400;
const RETRY_MS = 2000;

// `unsaved` has drafts by id. `latest` has each box's last draft, which stands until the page has caught up with it.
const shared = (window.capsuleDrafts ??= { unsaved: new Map(), latest: new Map(), boxes: new Set(), stale: false });

function inStorage(action) {
  try {
    action(localStorage);
  } catch {
    // A browser may refuse storage. Drafts then last as long as the page.
  }
}

function send(delay = 0) {
  clearTimeout(shared.timer);
  shared.timer = setTimeout(() => {
    // Redrawing the page under a pressed button would swallow the click.
    const redraw = shared.stale && !shared.unsaved.size && !document.querySelector(":active");
    if (shared.unsaved.size || redraw) shared.deliver?.({ drafts: [...shared.unsaved.values()], redraw });
    if (redraw) shared.stale = false;
    if (shared.unsaved.size || shared.stale) send(RETRY_MS);
  }, delay);
}

// Wait until every draft is saved, or is known not to be.
shared.settled = async () => {
  send();
  while (shared.unsaved.size && !shared.problem) await new Promise((resume) => setTimeout(resume, 100));
};

function courier({ data, setTriggerValue }) {
  if (!shared.deliver) {
    inStorage((storage) => {
      for (const key of Object.keys(storage).filter((key) => key.startsWith(PREFIX))) {
        shared.unsaved.set(key.slice(PREFIX.length), JSON.parse(storage[key]));
        shared.stale = true;
      }
    });
    send();
  }
  shared.deliver = (parcel) => setTriggerValue("parcel", parcel);
  shared.problem = data.problem;
  for (const id of data.foreign) shared.unsaved.delete(id); // it stays in storage for the dashboard that has its archive
  for (const [id, version] of Object.entries(data.saved)) {
    if (shared.unsaved.get(id)?.version !== version) continue;
    shared.unsaved.get(id).savedAt = data.at;
    shared.unsaved.delete(id);
    inStorage((storage) => JSON.parse(storage[PREFIX + id]).version <= version && storage.removeItem(PREFIX + id));
    send(PAUSE_MS);
  }
  for (const showState of shared.boxes) showState();
}

function newId() {
  const [random] = crypto.getRandomValues(new Uint32Array(1));
  return Date.now().toString(16).padStart(12, "0") + random.toString(16).padStart(8, "0");
}

function box({ data, parentElement }) {
  const root = parentElement.querySelector(".capsule");
  const state = root.querySelector("[role=status]");
  const input = root.querySelector(".writing") ?? document.createElement(data.lines ? "textarea" : "input");
  Object.assign(input, { className: "writing", dir: "auto", placeholder: data.placeholder, rows: data.lines });
  input.setAttribute("aria-label", data.label);
  root.querySelector(".label").textContent = data.placeholder ? "" : data.label;
  if (!input.isConnected) state.before(input);

  if (shared.latest.get(data.key)?.savedAt < data.at) shared.latest.delete(data.key);
  const text = shared.latest.get(data.key)?.value ?? data.value;
  if (input.value !== text) input.value = text;

  function showState() {
    const draft = shared.latest.get(data.key);
    if (draft) state.textContent = draft.savedAt ? "Saved" : shared.problem || "Saving…";
  }
  function leave() {
    if (shared.latest.has(data.key) && root.typed) {
      shared.stale = true;
      root.typed = false;
      send();
    }
  }
  input.oninput = () => {
    const earlier = shared.latest.get(data.key) ?? { ...data.draft, id: newId(), version: 0 };
    const draft = { ...earlier, version: earlier.version + 1, value: input.value, savedAt: undefined };
    shared.latest.set(data.key, draft);
    shared.unsaved.set(draft.id, draft);
    inStorage((storage) => storage.setItem(PREFIX + draft.id, JSON.stringify(draft)));
    root.typed = true;
    showState();
    send(PAUSE_MS);
  };
  input.onblur = leave;
  input.onkeydown = (event) => {
    if (event.key === "Enter" && !event.isComposing && !data.lines) leave();
  };
  shared.boxes.add(showState);
  showState();
  return () => {
    shared.boxes.delete(showState);
    setTimeout(() => input.isConnected || leave());
  };
}

export default (component) => (component.data.draft ? box(component) : courier(component));
