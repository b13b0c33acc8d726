// Writes the address bar: one entry in the history for each screen. See ui/link.py.
//
// Streamlit pushes a new page's path and its query one after the other, in either order, which
// leaves entries that never were a screen. So its pushes are dropped, and the whole address is ours.

import * as player from "./player.js";

const screenAddress = () => location.pathname + location.search;
const pageName = () => location.pathname.split("/").at(-1);
const parameters = () => [...new URLSearchParams(location.search)];
const embeds = ([name]) => name.startsWith("embed");

function takeOver() {
  const bar = { push: history.pushState.bind(history), at: screenAddress(), trips: 0 };
  history.pushState = history.replaceState = () => {};
  addEventListener("popstate", (event) => travel(bar, event), true);
  addEventListener("click", keepProjecting, true);
  return bar;
}

// Streamlit abandons a request when the next one comes, so its own word of Back or Forward can be
// lost. A component's state goes with every later request. Setting it also sends a request, which
// may name the page that is being left, so Streamlit hears of the trip only after that one.
function travel(bar, event) {
  if (bar.at === screenAddress()) return;
  bar.at = screenAddress();
  player.cancel();
  dispatchEvent(new Event("dl-trip"));
  const query = Object.fromEntries(parameters().filter((pair) => !embeds(pair)));
  bar.report("trip", { number: ++bar.trips, page: pageName(), query });
  event.stopImmediatePropagation();
  setTimeout(() => dispatchEvent(new PopStateEvent("popstate")));
}

// A lesson's links open in a new tab, of which the server knows nothing yet.
function keepProjecting({ target }) {
  const link = target.closest?.("a[target=_blank]");
  const mode = new URLSearchParams(location.search).get("projector");
  if (mode === null || link?.origin !== location.origin) return;
  const address = new URL(link.href);
  address.searchParams.set("projector", mode);
  link.href = address;
}

export default function ({ data, setStateValue }) {
  const bar = (window.addressBar ??= takeOver());
  bar.report = setStateValue;
  // As state too, so that no release is lost when another request overtakes it.
  player.host.commit = (choices) => setStateValue("choices", choices.filter(({ number }) => number > data.heard));
  // An address from a server that has not heard of the latest trip is a late reply.
  if (data.moves === 1 || data.trips < bar.trips) return;
  bar.trips = data.trips;
  const embedding = new URLSearchParams(parameters().filter(embeds));
  const query = [data.query, `${embedding}`].filter(Boolean).join("&");
  const wanted = new URL(`./${data.page}${query && "?"}${query}`, location);
  const here = new URLSearchParams(location.search);
  if (wanted.pathname !== location.pathname || `${wanted.searchParams}` !== `${here}`) {
    bar.push({}, "", wanted);
    bar.at = screenAddress();
  }
}
