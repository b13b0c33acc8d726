// A picture: its title, its Plotly figure and its caption, updated in place. See ui/chart.py.

import { newGrip } from "./grip.js";
import { component, element, holdHeight, write } from "./parts.js";
import * as player from "./player.js";
import { replot } from "./replot.js";
import { holdScales } from "./scales.js";

const TOOLBAR = {
  displaylogo: false,
  showSendToCloud: false,
  modeBarButtonsToRemove: ["select2d", "lasso2d", "autoScale2d", "zoomIn2d", "zoomOut2d"],
  toImageButtonOptions: { scale: 3 },
};

function loadPlotly() {
  const file = new URL("plotly.js", import.meta.url);
  return (window.plotlyLoading ??= new Promise((resolve, reject) => {
    const script = Object.assign(document.createElement("script"), { src: file });
    script.onload = () => resolve(window.Plotly);
    script.onerror = () => {
      window.plotlyLoading = null;
      reject(new Error(`Could not load ${file}`));
    };
    document.head.append(script);
  }));
}

// For a projector: scale every size of type, line, marker and margin in a figure.
const GROWTH = { font: 1.3, tickfont: 1.3, textfont: 1.3, marker: 1.25, line: 1.6, margin: 1.25 };
const SIZES = new Set(["size", "width", "l", "r", "t", "b"]);

function enlarge(node, name) {
  if (node === null || typeof node !== "object" || typeof node[0] === "number") return;
  for (const [key, value] of Object.entries(node)) {
    if (typeof value !== "number") enlarge(value, key);
    else if (name in GROWTH && SIZES.has(key)) node[key] = value * GROWTH[name];
  }
}

// A figure may say how it is rearranged on a phone: see `when_narrow` in views/drawing.py.
const NARROW = 560; // pixels

// A finger scrolls the page, until a button of the chart's toolbar gives it to the chart.
const TOUCH = matchMedia("(pointer: coarse)");

function patch(node, changes) {
  for (const [key, value] of Object.entries(changes)) {
    if (value?.constructor === Object) patch((node[key] ??= {}), value);
    else node[key] = value;
  }
}

// On a projector, the charts of the first row fill the screen down to its foot. A lesson's chart
// grows on any tall screen, and leaves room for its caption.
function height(node, wanted, { large, screen }) {
  const page = node.closest("[data-testid=stMainBlockContainer]");
  const room = innerHeight - 8 - (node.getBoundingClientRect().top - page.getBoundingClientRect().top);
  if (large && room > 220) return Math.floor(room);
  return screen ? Math.floor(Math.max(wanted, Math.min(room - 170, 0.8 * node.clientWidth))) : wanted;
}

const [SIDE_SHARE, LONGEST_LAG] = [0.08, 125]; // of a drag's time, and milliseconds

const place = ({ x, y, z }) => [x, y, z].map((value) => Number(value.toFixed(2)));

class Chart {
  constructor(parent) {
    const top = element(parent, "div", "dl-picture-top");
    this.title = element(top, "p", "dl-picture-title");
    this.table = element(top, "button", "dl-table", { textContent: "Table", ariaHasPopup: "dialog" });
    this.table.onclick = () => this.report("table", true);
    this.frame = element(parent, "div", "dl-frame");
    this.node = element(this.frame, "div", "dl-chart", { role: "figure", chart: this });
    this.placeGrip = newGrip(this.frame, this);
    this.caption = element(parent, "p", "dl-caption");
    const redraw = (this.redraw = () => {
      this.scene = null;
      if (parent.isConnected) this.update();
    });
    const seen = (entries) => redraw((this.isOffScreen = !entries.at(-1).isIntersecting));
    this.watchers = [new ResizeObserver(redraw), new IntersectionObserver(seen)];
    for (const watcher of this.watchers) watcher.observe(this.node);
    this.watchers[0].observe(parent.closest("[data-testid=stMainBlockContainer]"));
    // The style sheet gives the text colour a transition, so a change of theme ends up here.
    this.node.ontransitionend = redraw;
  }

  update() {
    const { given, node } = this;
    const scene = player.sceneFor(this);
    this.frame.classList.toggle("dl-outdated", player.isWaiting());
    if (scene && (scene === this.scene || this.isOffScreen || this.givesWay())) return;
    this.scene = scene;
    const picture = scene?.pictures[given.picture] ?? given.shown;
    for (const words of [this.title, this.caption]) holdHeight(words, player.isHeld());
    write(this.title, picture.title);
    const isMovable = picture.handle?.moves.every((moved) => !moved || given.movable.includes(moved.name));
    this.handle = isMovable ? picture.handle : null;
    const invitation = isMovable ? `Drag the ring to move ${this.handle.label}.` : "";
    write(this.caption, [picture.caption, picture.hint, invitation].filter(Boolean).join(" "));
    // A screen reader names the chart by its title, and describes it by its caption.
    Object.assign(node, { ariaLabel: picture.title, ariaDescription: picture.caption });
    this.table.ariaLabel = `Table of: ${picture.title}`;
    node.style.height ||= `${picture.height}px`;
    if (window.Plotly) this.draw(picture, Boolean(scene));
    else loadPlotly().then(this.redraw);
  }

  // Drawing is what limits a drag, so the first chart in sight has most of the time.
  givesWay() {
    clearTimeout(this.timer);
    const first = [...document.querySelectorAll(".dl-chart")].find(({ chart }) => !chart.isOffScreen);
    const early = this.drawnAt + Math.min(this.cost / SIDE_SHARE, LONGEST_LAG) - performance.now();
    const waits = early > 0 && first !== this.node && player.isHeld() && !player.isHeld(this);
    if (waits) this.timer = setTimeout(this.redraw, early);
    return waits;
  }

  draw(picture, isScene) {
    const { given, node } = this;
    const look = getComputedStyle(node);
    const figure = JSON.parse(picture.figure);
    const { layout } = figure;
    const narrow = node.clientWidth < NARROW && layout.meta?.narrow;
    const size = { width: node.clientWidth, height: narrow?.layout?.height ?? height(node, layout.height, given) };
    if (narrow) patch(figure, structuredClone(narrow));
    this.scales = holdScales(figure, isScene ? this.scales : undefined);
    const scales = JSON.stringify([...this.scales]);
    const state = [picture.figure, scales, given.screen, given.large, look.color, size.width, size.height];
    if (state.every((part, k) => part === this.drawn?.[k])) return this.placeGrip();
    Object.assign(this, { drawn: state, drawnAt: performance.now() });
    if (given.large) enlarge(figure);
    if (TOUCH.matches) patch(layout, { dragmode: false, scene: { dragmode: false } });
    node.style.height = `${size.height}px`;
    const ground = getComputedStyle(node.closest(".stApp")).backgroundColor;
    Object.assign(layout, {
      ...size,
      // The visitor's zoom lasts while this stays the same.
      uirevision: [given.screen, layout.xaxis?.title?.text, layout.yaxis?.title?.text].join(),
      font: { color: look.color, family: look.fontFamily, ...layout.font },
      paper_bgcolor: ground,
      plot_bgcolor: ground,
      modebar: { orientation: "v" },
    });
    node.loaded = picture.figure;
    node.drawing = replot(node, figure, TOOLBAR, isScene);
    this.cost = performance.now() - this.drawnAt;
    node.drawing.then(() => node.isConnected && this.listen());
  }

  listen() {
    const { node } = this;
    const report = (event, value) => this.given.listeners.includes(event) && this.report(event, value);
    for (const event of ["plotly_click", "plotly_relayout"]) node.removeAllListeners(event);
    node.on("plotly_click", ({ points: [point] }) => point.customdata && report("click", point.customdata[0]));
    node.on("plotly_relayout", this.placeGrip);
    this.placeGrip();
    if (!node.layout.scene?.camera) return;
    let eye = place(node.layout.scene.camera.eye);
    node.on("plotly_relayout", () => {
      const before = eye;
      eye = place(node.layout.scene.camera.eye);
      if (`${eye}` !== `${before}`) report("turn", eye);
    });
  }

  dispose() {
    for (const watcher of this.watchers) watcher.disconnect();
    this.node.drawing?.finally(() => window.Plotly.purge(this.node));
  }
}

export default component((parent) => new Chart(parent));
