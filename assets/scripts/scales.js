// While a control is held, a chart's axes and colour scales stay as wide as they have been, until
// what is drawn has become too small to see.

const AXIS = /^[xy]axis\d*$/;
const MOST_SLACK = 8;

const length = ([from, to]) => Math.abs(to - from);

// Widens the figure's scales to hold `earlier` ones, which this returned, and returns the new ones.
export function holdScales({ layout, data }, earlier = new Map()) {
  const scales = new Map();
  const widen = (key, own) => {
    const held = earlier.get(key);
    const ends = held && length(held) <= MOST_SLACK * length(own) ? [...own, ...held] : own;
    const span = [Math.min(...ends), Math.max(...ends)];
    scales.set(key, span);
    return own[0] < own[1] ? [...span] : span.toReversed();
  };
  for (const [name, axis] of Object.entries(layout)) {
    if (!AXIS.test(name) || !axis.range?.every(Number.isFinite)) continue;
    const [key, own] = [[name, axis.type, axis.title?.text].join(), axis.range];
    axis.range = widen(key, own);
    if (!Array.isArray(axis.tickvals) || !axis.ticktext) continue;
    // A log axis gathers its written ticks. A set that only scales with its axis stays as it was.
    let ticks = axis.tickvals.map((value, k) => [value, axis.ticktext[k]]);
    const before = earlier.get(`${key} ticks`) ?? [];
    if (axis.type === "log") ticks = [...new Map([...before, ...ticks])];
    else if (before.length === ticks.length && length(axis.range) > length(own)) ticks = before;
    scales.set(`${key} ticks`, ticks);
    Object.assign(axis, { tickvals: ticks.map(([value]) => value), ticktext: ticks.map(([, text]) => text) });
  }
  data.forEach((trace, k) => {
    if ("zmax" in trace) [trace.zmin, trace.zmax] = widen(`${k} ${trace.name}`, [trace.zmin, trace.zmax]);
  });
  return scales;
}
