// Turns the page with the arrow keys, and with the Page Up and Page Down that clickers send.

const BUTTONS = { ArrowLeft: "previous", PageUp: "previous", ArrowRight: "next", PageDown: "next" };
const USES_ARROWS = "input:not([type=checkbox]), textarea, .dl-grip, [role=radio], [role=tab], [role=grid]";
const PATIENCE = 3000; // milliseconds

const button = (name) => document.querySelector(`.st-key-${name}:not([data-stale=true]) button`);
const waiting = [];

// A press waits for the screen that the last one asked for, and then turns that.
async function turnAll() {
  for (; waiting.length; waiting.shift()) {
    const [left, due] = [location.href, performance.now() + PATIENCE];
    const pressed = document.querySelector(`.st-key-${waiting[0]} button:enabled`);
    pressed?.click();
    while (pressed && (location.href === left || !button("next")) && performance.now() < due) {
      await new Promise((resolve) => setTimeout(resolve, 15));
    }
  }
}

function turn(event) {
  const name = BUTTONS[event.key];
  if (!name || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
  if (event.target.closest("[role=dialog], [role=listbox]")) return;
  const arrow = event.key.startsWith("Arrow");
  if (arrow && event.target.closest(USES_ARROWS)) return;
  if (!waiting.length && !document.querySelector(arrow ? `.st-key-${name}` : ".st-key-qr")) return;
  event.preventDefault();
  event.stopPropagation();
  if (event.repeat && waiting.length) return; // or a held key would run on after its release
  if (waiting.push(name) === 1) turnAll();
}

export default function () {
  if (!window.turnsPages) addEventListener("keydown", (window.turnsPages = turn), { capture: true });
}
