// A pad on which a density is drawn while the pictures follow. See ui/sketch.py.
// The drawing is the formula curve(x, …), with one height for each of its equally spaced points.

import { component } from "./parts.js";
import * as player from "./player.js";

const FORM = `<div class="dl-sketch">
  <svg preserveAspectRatio="none" tabindex="0" role="slider" aria-valuemin="0"
    aria-label="Draw the density. Left and right choose a point, and up and down move it.">
    <polygon></polygon><polyline></polyline><line></line>
  </svg>
  <span aria-hidden="true">Or draw it here</span>
</div>`;
const KEYS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 5], ArrowDown: [0, -5] };

const clamp = (value, most) => Math.min(Math.max(value, 0), most);

class Sketch {
  constructor(parent) {
    parent.insertAdjacentHTML("beforeend", FORM);
    const pad = (this.pad = parent.lastChild.firstElementChild);
    this.place = 0; // the point that the keys move
    pad.onpointerdown = (event) => {
      if (event.button) return;
      pad.setPointerCapture(event.pointerId);
      this.pen = this.under(event);
      this.strokeTo(this.pen);
    };
    pad.onpointermove = (event) => this.pen && this.strokeTo(this.under(event));
    pad.onlostpointercapture = pad.onkeyup = pad.onblur = () => {
      this.pen = null;
      player.release(this);
    };
    pad.onkeydown = (event) => {
      if (!(event.key in KEYS)) return;
      event.preventDefault();
      const [[across, upward], heights] = [KEYS[event.key], this.heights()];
      this.place = clamp(this.place + across, heights.length - 1);
      if (upward) this.draw(heights.with(this.place, clamp(heights[this.place] + upward, this.given.top)));
      this.update();
    };
  }

  heights() {
    const drawn = player.changesFor(this).formula;
    return drawn ? drawn.match(/\d+/g).map(Number) : this.given.heights;
  }

  // The pointer's place, in points from the left and in heights from the foot.
  under({ clientX, clientY }) {
    const [box, last, { top }] = [this.pad.getBoundingClientRect(), this.given.heights.length - 1, this.given];
    const [x, y] = [(clientX - box.left) / box.width, (box.bottom - clientY) / box.height];
    return [clamp(x * last, last), clamp(y * top, top)];
  }

  // A quick hand passes several points between two events.
  strokeTo([x, y]) {
    const [[fromX, fromY], heights] = [this.pen, [...this.heights()]];
    for (let k = Math.ceil(Math.min(fromX, x)); k < Math.max(fromX, x); k++) {
      heights[k] = Math.round(fromY + ((y - fromY) * (k - fromX)) / (x - fromX));
    }
    this.place = Math.round(x);
    heights[this.place] = Math.round(y);
    this.pen = [x, y];
    this.draw(heights);
  }

  draw(heights) {
    player.move(this, { formula: `curve(x,${heights})` });
  }

  update() {
    const [{ pad, place }, { top }, heights] = [this, this.given, this.heights()];
    const [area, curve, cursor] = pad.children;
    const [last, points] = [heights.length - 1, heights.map((height, k) => `${k},${top - height}`).join(" ")];
    pad.setAttribute("viewBox", `0 0 ${last} ${top}`);
    curve.setAttribute("points", points);
    area.setAttribute("points", `0,${top} ${points} ${last},${top}`);
    for (const [name, value] of Object.entries({ x1: place, x2: place, y2: top })) cursor.setAttribute(name, value);
    pad.ariaValueMax = top;
    pad.ariaValueNow = heights[place];
    pad.ariaValueText = `height ${heights[place]} at x = ${(place / last).toFixed(2)}`;
    // The typeset formula is out of date until the page has heard of the drawing.
    document.body.toggleAttribute("data-sketching", "formula" in player.changesFor(this));
  }

  dispose() {
    document.body.removeAttribute("data-sketching");
  }
}

export default component((parent) => new Sketch(parent));
