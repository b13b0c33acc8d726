// The grip by which a point of a chart is dragged. See `Handle` in views/base.py.

import { element, nearest } from "./parts.js";
import * as player from "./player.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowDown: [0, -1], ArrowUp: [0, 1] };

// `chart` is a part of the player, with its Plotly `node` and the `handle` that is drawn.
export function newGrip(parent, chart) {
  const grip = element(parent, "button", "dl-grip", { type: "button", hidden: true });
  const axes = () => [chart.node._fullLayout.xaxis, chart.node._fullLayout.yaxis];
  let start = null;

  // `stopOf` chooses a stop for each setting that the handle moves.
  function move(handle, stopOf) {
    const changes = { ...handle.also };
    handle.moves.forEach((moved, k) => moved && (changes[moved.name] = `${moved.stops[stopOf(moved, k)]}`));
    player.move(chart, changes);
  }

  grip.onpointerdown = (event) => {
    grip.setPointerCapture(event.pointerId);
    const { handle } = chart;
    // The scales are those of this moment, so that a chart that shifts does not move the value.
    const scales = axes().map(({ _m: slope, type }) => ({ slope, isLog: type === "log" }));
    start = { handle, scales, place: [event.clientX, event.clientY] };
  };
  grip.onpointermove = ({ clientX, clientY }) => {
    if (!start) return;
    const { handle, scales, place } = start;
    const pixels = [clientX - place[0], clientY - place[1]];
    if (!player.isHeld(chart) && Math.hypot(...pixels) < 2) return;
    move(handle, ({ stops }, k) => {
      const way = pixels[k] / scales[k].slope;
      const at = scales[k].isLog ? handle.at[k] * 10 ** way : handle.at[k] + way;
      return nearest(stops, at - handle.origin[k]);
    });
  };
  grip.onlostpointercapture = grip.onkeyup = grip.onblur = ({ type }) => {
    if (type === "keyup" && start) return;
    start = null;
    player.release(chart);
  };
  grip.onkeydown = (event) => {
    const steps = ARROWS[event.key];
    if (!steps || event.altKey || event.metaKey) return;
    event.preventDefault();
    const [{ handle }, chosen] = [chart, player.changesFor(chart)];
    const isAlone = !handle.moves.every(Boolean);
    move(handle, ({ name, stops }, k) => {
      const here = nearest(stops, Number(chosen[name] ?? handle.at[k] - handle.origin[k]));
      const step = (isAlone ? steps[0] + steps[1] : steps[k]) * (event.shiftKey ? 10 : 1);
      return Math.min(Math.max(here + step, 0), stops.length - 1);
    });
  };

  return function place() {
    const { handle } = chart;
    const pixels = handle && axes().map((axis, k) => axis.c2p(handle.at[k]));
    const isInside = handle && axes().every((axis, k) => -1 <= pixels[k] && pixels[k] <= axis._length + 1);
    grip.hidden = !isInside && !player.isHeld(chart);
    if (!isInside) return;
    const [x, y] = axes().map((axis, k) => axis._offset + pixels[k]);
    grip.style.translate = `${x}px ${y}px`;
    grip.dataset.moves = handle.moves.every(Boolean) ? "both" : handle.moves[0] ? "across" : "upward";
    grip.title = `Drag ${handle.label}`;
    grip.ariaLabel = `Move ${handle.label} with the arrow keys`;
  };
}
