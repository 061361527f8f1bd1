// Takes the browser to the page that the server names, as its Forward button would.

// A page may complete its own address. Back should undo one click, so a second change replaces the first.
if (!history.pushOnce) {
  history.pushOnce = true;
  let acted = false;
  for (const kind of ["pointerdown", "click", "keydown"]) addEventListener(kind, () => (acted = true), true);
  history.pushState = (...entry) => {
    History.prototype[acted ? "pushState" : "replaceState"].apply(history, entry);
    acted = false;
  };
}

export default function ({ data }) {
  if (!data.address || data.id === window.capsuleDestination) return;
  window.capsuleDestination = data.id;
  history.pushState({}, "", data.address);
  dispatchEvent(new PopStateEvent("popstate"));
}
