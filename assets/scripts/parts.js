// What the components that follow the player share: their life on a page, and their sources.

import * as player from "./player.js";

// A Streamlit component that is built once, and is then only given new data.
// `build(parent)` returns a part for the player, which may also have a `dispose`.
export function component(build) {
  return ({ data, parentElement: parent, setTriggerValue }) => {
    if (!parent.isConnected) return; // the visitor has moved on while this was loading
    const part = (parent.built ??= build(parent));
    Object.assign(part, { parent, given: data, report: setTriggerValue, source: SOURCES[data.follows] });
    part.waits = "This study starts again when you let go.";
    player.join(part);
    return player.clearUp;
  };
}

export function element(parent, tag, className, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), { className, ...properties }));
}

export function write(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

// While a control is held, words may take more room but not less, so that pictures do not bob.
export function holdHeight(node, isHeld) {
  node.style.minHeight = isHeld ? `${node.offsetHeight}px` : "";
}

export const nearest = (stops, value) =>
  stops.reduce((best, stop, k) => (Math.abs(stop - value) < Math.abs(stops[best] - value) ? k : best), 0);

export const courier = { fetch: async () => null };

const PATIENCE = 5000; // milliseconds
const NO_ANSWER = { refusal: "The server is not answering just now, so the picture cannot follow." };

// See ui/scenes.py.
const SOURCES = {
  session: (request) => courier.fetch(request, PATIENCE),
  async route(request) {
    const options = { headers: { "X-Densitylab": "scene" }, signal: AbortSignal.timeout(PATIENCE) };
    try {
      const reply = await fetch(`scene.json?${new URLSearchParams(request)}`, options);
      return reply.ok ? await reply.json() : NO_ANSWER;
    } catch {
      return NO_ANSWER;
    }
  },
};
