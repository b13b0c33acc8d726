// Turns the page with the arrow keys, and with the Page Up and Page Down that clickers send.

const BUTTONS = { ArrowLeft: "previous", PageUp: "previous", ArrowRight: "next", PageDown: "next" };
const USES_ARROWS = "input:not([type=checkbox]), textarea, [role=radio], [role=tab], [role=grid]";

function turn(event) {
  const button = document.querySelector(`.st-key-${BUTTONS[event.key]} button`);
  if (!button || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
  if (event.target.closest("[role=dialog], [role=listbox]")) return;
  const projecting = document.querySelector(".st-key-qr");
  if (event.key.startsWith("Arrow") ? event.target.closest(USES_ARROWS) : !projecting) return;
  event.preventDefault();
  event.stopPropagation();
  button.click();
}

export default function () {
  window.stopTurning?.abort();
  const mine = (window.stopTurning = new AbortController());
  addEventListener("keydown", turn, { capture: true, signal: mine.signal });
  return () => mine.abort();
}
