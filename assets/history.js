// Streamlit opens a page at its bare address, and the remembered settings arrive a moment later as a
// second entry in the history. This makes them one entry, so that Back leaves the page.

export default function () {
  if (window.historyJoined) return;
  window.historyJoined = true;
  let justArrived = false;
  for (const kind of ["pointerdown", "keydown"]) addEventListener(kind, () => (justArrived = false), true);
  addEventListener("popstate", () => (justArrived = true));
  const push = history.pushState;
  history.pushState = function (state, title, address) {
    const samePage = new URL(address ?? "", location).pathname === location.pathname;
    const refill = samePage && justArrived;
    justArrived = !samePage;
    (refill ? history.replaceState : push).call(history, state, title, address);
  };
}
