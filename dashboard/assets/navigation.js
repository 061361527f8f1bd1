// Takes the browser to the page that the server names, as its Forward button would.

// A page may complete its own address. Back should undo one click, so a second change replaces the first.
if (!history.pushOnce) {
  history.pushOnce = true;
  let acted = false;
  for (const kind of ["pointerdown", "click", "keydown"]) addEventListener(kind, () => (acted = true), true);
  // The second click of a double click would act again, or on whatever has taken the button's place.
  const isRepeat = (event) => event.detail > 1 && event.target.closest(".stButton, .stFormSubmitButton, .download");
  addEventListener("click", (event) => isRepeat(event) && event.stopPropagation(), true);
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
