// A slider that the pictures follow, with a box to type in and a Play button. See ui/slider.py.

import { component, nearest, write } from "./parts.js";
import * as player from "./player.js";

const FORM = `<div class="dl-slider">
  <label></label>
  <button type="button" class="dl-help" aria-expanded="false">?</button><span role="tooltip"></span>
  <input type="text" inputmode="decimal" autocomplete="off" enterkeyhint="done">
  <div><button type="button" class="dl-play"></button><input type="range" min="0"></div>
  <p role="status"></p>
</div>`;

const CALM = matchMedia("(prefers-reduced-motion: reduce)");
const PHONE = matchMedia("(max-width: 767px)");
const SHEET_BUTTONS = "[data-testid=stSidebarCollapseButton], [data-testid=stExpandSidebarButton]";
const SWEEP = 9000; // milliseconds from end to end
const ENTRANCE = 3000;
const SLOWEST_BEAT = 450;
const [CALM_BEAT, CALM_STEPS] = [1200, 8];

const spelled = (value) => (Number.isInteger(value) ? value.toLocaleString("en") : String(value));
const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

// A whole number may group its thousands in any way. In other numbers a comma is a decimal mark.
function read(text, isWhole) {
  const typed = text.trim().replace("−", "-");
  const isGrouped = isWhole && /^\d{1,3}([\s,.']\d{3})+$/.test(typed);
  return typed ? Number(isGrouped ? typed.replace(/\D/g, "") : typed.replace(",", ".")) : NaN;
}

let sliders = 0;
let hasEntered = false;

class Slider {
  constructor(parent) {
    parent.insertAdjacentHTML("beforeend", FORM);
    const [label, help, tip, box, { children: [play, range] }, fault] = parent.lastChild.children;
    Object.assign(this, { label, help, tip, box, play, range, fault });
    label.htmlFor = range.id = `dl-slider-${++sliders}`;
    for (const each of [help, range]) each.setAttribute("aria-describedby", (tip.id = `${range.id}-help`));

    this.listening = new AbortController();
    const on = (target, events, listener) => {
      const options = { capture: true, signal: this.listening.signal };
      for (const event of events.split(" ")) target.addEventListener(event, listener, options);
    };
    on(help, "click", () => (help.ariaExpanded = help.ariaExpanded !== "true"));
    on(help, "blur", () => (help.ariaExpanded = false));
    on(help, "keydown", ({ key }) => key === "Escape" && help.blur());

    // A key that is held down changes the value many times, and is released once.
    on(range, "input", () => {
      this.run = null;
      this.moveTo(range.valueAsNumber);
    });
    on(range, "keydown", ({ key }) => (this.isKeyed = /^(Arrow|Page|Home|End)/.test(key)));
    on(range, "keyup blur pointerdown", () => (this.isKeyed = false));
    on(range, "keyup blur change pointerup", () => this.isKeyed || this.run || player.release(this));
    on(range, "pointercancel", () => player.isHeld(this) && player.cancel()); // the finger scrolls

    on(box, "focus", () => {
      if (this.run) this.pause();
      this.update();
      box.select();
    });
    on(box, "input", () => (this.isTyping = true));
    on(box, "blur", () => this.enter());
    on(box, "keydown", ({ key }) => (key === "Enter" ? this.enter() : key === "Escape" && this.dropTyped()));
    on(window, "dl-trip", () => this.dropTyped());

    on(play, "click", () => (this.run ? player.release(this) : this.start()));
    on(window, "click", ({ target }) => this.run && target !== play && !target.closest(SHEET_BUTTONS) && this.pause());
  }

  // A setting has one number, or one for each axis.
  numbers() {
    return (player.changesFor(this)[this.given.name] ?? this.given.text).split(",");
  }

  value() {
    return Number(this.numbers()[this.given.axis]);
  }

  changes(value) {
    return { [this.given.name]: this.numbers().with(this.given.axis, value).join() };
  }

  moveTo(stop) {
    this.complain("");
    // On a phone the sidebar is a sheet, which covers the foot of the page.
    if (!player.isHeld(this) && PHONE.matches && this.range.closest("[data-testid=stSidebar]")) {
      document.querySelector(".dl-picture-top")?.scrollIntoView();
    }
    return player.move(this, this.changes(this.given.stops[stop]), stop + 1);
  }

  enter() {
    if (!this.isTyping) return;
    const { low, high, isWhole } = this.given;
    const value = read(this.box.value, isWhole);
    this.isTyping = false;
    const isAllowed = low <= value && value <= high && (!isWhole || Number.isInteger(value));
    this.complain(isAllowed ? "" : `Type a ${isWhole ? "whole " : ""}number from ${spelled(low)} to ${spelled(high)}.`);
    if (isAllowed) player.choose(this, this.changes(value));
    this.update();
  }

  complain(text) {
    write(this.fault, text);
    this.fault.className = text && "dl-notice";
  }

  dropTyped() {
    this.isTyping = false;
    this.complain("");
    this.update();
  }

  // From where it stands, or from the start if it is at the end.
  start() {
    const order = [...this.given.stops.keys()];
    if (this.given.falls) order.reverse();
    const beat = Math.min(SWEEP / order.length, SLOWEST_BEAT);
    const rest = order.slice(order.indexOf(this.range.valueAsNumber) + 1);
    const stops = rest.length ? rest : order;
    if (!CALM.matches) return this.sweep(stops, beat);
    const stride = Math.ceil(order.length / CALM_STEPS);
    return this.sweep(stops.filter((_, k) => (stops.length - 1 - k) % stride === 0), CALM_BEAT);
  }

  // Each stop waits for its scene. One that is too heavy ends the run there, and the page shows it.
  async sweep(stops, beat, isEntrance = false) {
    player.release(this);
    const run = (this.run = { isEntrance });
    let start = null; // when the first stop could be seen
    for (const [k, stop] of stops.entries()) {
      // On a slow computer the entrance leaves out stops, and takes no longer.
      const isLate = start !== null && start + k * beat < performance.now();
      if (isEntrance && isLate && k < stops.length - 1) continue;
      await Promise.all([this.moveTo(stop), sleep(beat)]);
      while (!window.Plotly && this.run === run) await sleep(beat);
      start ??= performance.now();
      if (this.run !== run) return;
      if (player.isWaiting()) break;
    }
    this.pause();
  }

  // The entrance only leads up to the page's own value, and so chooses nothing.
  pause() {
    if (this.run.isEntrance) player.cancel();
    else player.release(this);
  }

  ended() {
    this.run = null;
  }

  update() {
    const { given, range, box, play } = this;
    const value = this.value();
    write(this.label, given.label);
    write(this.tip, given.help);
    this.help.ariaLabel = `Help for ${given.label}`;
    box.ariaLabel = `Type a value for ${given.label}`;
    range.disabled = box.disabled = play.disabled = given.disabled;
    range.max = given.stops.length - 1;
    // Under the hand it is ahead of its scene, and must not be pulled back.
    if (this.run || !player.isHeld(this)) range.value = nearest(given.stops, value);
    range.ariaValueText = spelled(value);
    if (!this.isTyping && box.value !== spelled(value)) box.value = spelled(value);
    const examples = [given.high, given.low, 0.125, Number(given.text.split(",")[given.axis])];
    box.style.width = `${Math.max(...examples.map((each) => spelled(each).length)) + 2}ch`;
    play.hidden = !given.plays;
    play.title = play.ariaLabel = `${this.run ? "Pause" : "Play"} ${given.label}`;
    play.classList.toggle("dl-playing", Boolean(this.run));
    play.classList.toggle("dl-ready", given.isReady);
    if (given.enters && !hasEntered) this.makeEntrance();
  }

  makeEntrance() {
    hasEntered = true;
    if (CALM.matches) return;
    const stops = [...this.given.stops.keys()].slice(0, this.range.valueAsNumber + 1);
    this.sweep(stops, ENTRANCE / stops.length, true);
  }

  dispose() {
    this.listening.abort();
  }
}

export default component((parent) => new Slider(parent));
