// The one player of scenes. A scene is a view's words and pictures: see views/scene.py.
//
// A control reports the settings that it holds, and the player shows their scene until the page has
// caught up with its release. It knows nothing of Streamlit. The page gives it two things:
//   host.commit(choices)   hears of each release, and
//   a control's `source`   fetches a scene, a { refusal }, or null if the scene is too heavy.

export const host = { commit: null };

const MOST_KEPT = 40e6; // characters
const MOST_CHOICES = 50;
const TOO_HEAVY = "This setting takes too long to follow. Let go to see it.";

const parts = new Set(); // all that is on the page: { parent, given, update(), dispose() }
const kept = new Map(); // scenes by request, the oldest first
let choices = []; // releases, numbered. A part has `heard` those up to some number.
let nextFrame = Promise.resolve();
let hold = null;
let shown = null; // { scene, ticket, page, until }
let [latest, tickets, keptSize, isDue] = [0, 0, 0, false];

export const isHeld = (control) => hold !== null && (!control || hold.control === control);
export const isWaiting = () => Boolean(hold?.waits);
const unheardBy = ({ given }) => choices.filter(({ page, number }) => page === given.page && number > given.heard);
const isBehind = (part) => unheardBy(part).length > 0;

export function join(part) {
  parts.add(part);
  latest = Math.max(latest, part.given.heard);
  if (hold) follow(hold); // it may want another picture
  part.update();
  markPage();
}

// Forgets the parts that have been taken off the page.
export function clearUp() {
  for (const part of parts) {
    if (part.parent.isConnected) continue;
    parts.delete(part);
    if (isHeld(part)) cancel();
    part.dispose?.();
  }
  markPage();
}

// What the visitor has set, or is holding, beyond what this part was given.
export function changesFor(part) {
  return Object.assign({}, ...unheardBy(part).map(({ changes }) => changes), hold?.changes);
}

// The scene that stands in for what this part was given, if any.
export const sceneFor = ({ given }) => (shown?.page === given.page && given.heard < shown.until ? shown.scene : null);

// `changes` maps settings to their texts. Where a larger `weight` is slower, as for a sample size,
// one heavy scene spares the server all heavier ones. Resolves when the scene is in hand.
export function move(control, changes, weight = 0) {
  if (hold && !isHeld(control)) release(hold.control);
  hold ??= { control, until: Infinity, heavyFrom: Infinity };
  Object.assign(hold, { changes, weight, ticket: ++tickets });
  refresh();
  return follow(hold);
}

export function release(control) {
  if (!isHeld(control)) return;
  const ended = hold;
  hold = null;
  const before = new URLSearchParams(control.given.link.split("?")[1]);
  const earlier = changesFor(control);
  const isNew = ([name, text]) => !same(text, earlier[name] ?? before.get(name));
  if (Object.entries(ended.changes).some(isNew)) {
    const { page, link } = control.given;
    const choice = { number: ++latest, page, link, changes: ended.changes };
    choices = [...choices.slice(1 - MOST_CHOICES), choice];
    host.commit(choices);
  }
  end(ended);
}

export function cancel() {
  const ended = hold;
  hold = null;
  if (ended) end(ended);
}

// Sets a value at once, as when it is typed.
export function choose(control, changes) {
  if (hold && !isHeld(control)) release(hold.control);
  hold = Object.assign(hold ?? { control }, { changes });
  release(control);
}

function end(ended) {
  ended.until = latest;
  if (shown) shown.until = Math.min(shown.until, latest);
  ended.control.ended?.();
  refresh();
}

const numbers = (text) => `${String(text).split(",").map(Number)}`;
const same = (a, b) => a === b || (numbers(a) === numbers(b) && !numbers(a).includes("NaN"));

function requestOf({ control }) {
  const pictures = [...parts].flatMap(({ given }) => given.picture ?? []);
  const changes = `${new URLSearchParams(changesFor(control))}`;
  return { link: control.given.link, changes, pictures: [...new Set(pictures)].join() };
}

// One request is in flight at a time. When it is answered, the latest value is asked for.
function follow(held) {
  const { source, waits } = held.control;
  const scene = source && kept.get(JSON.stringify(requestOf(held)));
  if (scene) show(held, scene, held.ticket);
  else if (!source) wait(held, waits);
  else if (held.weight >= held.heavyFrom) wait(held, TOO_HEAVY);
  else return (held.asking ??= ask(held));
}

async function ask(held) {
  const [request, { ticket, weight }] = [requestOf(held), held];
  const [key, scene] = [JSON.stringify(request), await held.control.source(request)];
  held.asking = null;
  if (scene) {
    if (!scene.refusal) keep(key, scene);
    show(held, scene, ticket);
  } else if (weight) held.heavyFrom = Math.min(held.heavyFrom, weight);
  if (!scene && ticket > (shown?.ticket ?? 0)) wait(held, TOO_HEAVY);
  const isOvertaken = held.ticket !== ticket || JSON.stringify(requestOf(held)) !== key;
  if (held === hold && isOvertaken) await follow(held);
}

function keep(key, scene) {
  const size = ({ pictures }) => Object.values(pictures).reduce((sum, p) => sum + p.figure.length, 0);
  kept.set(key, scene);
  keptSize += size(scene);
  for (const [oldest, dropped] of kept) {
    if (keptSize <= MOST_KEPT) break;
    kept.delete(oldest);
    keptSize -= size(dropped);
  }
}

// A reply that has been overtaken is never shown.
function show(held, scene, ticket) {
  if (ticket < (shown?.ticket ?? 0)) return;
  if (scene.refusal) return wait(held, scene.refusal);
  shown = { scene, ticket, page: held.control.given.page, until: held.until };
  wait(held, null);
}

function wait(held, reason) {
  held.waits = reason;
  refresh();
}

// Parts are updated at once, but no more than once for each frame of the screen.
function refresh() {
  if (isDue) return;
  isDue = true;
  markPage();
  nextFrame.then(() => {
    isDue = false;
    nextFrame = new Promise(requestAnimationFrame);
    clearUp();
    for (const part of parts) part.update();
  });
}

const notice = Object.assign(document.createElement("div"), { className: "dl-waits", role: "status" });

function markPage() {
  document.body.toggleAttribute("data-moving", isDue || isHeld() || [...parts].some(isBehind));
  if (!notice.isConnected) (document.querySelector(".stApp") ?? document.body).append(notice);
  const reason = hold?.waits ?? "";
  if (notice.textContent !== reason) notice.textContent = reason;
}
