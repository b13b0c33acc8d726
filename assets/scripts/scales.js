// While a control is held, a chart's axes and colour scales may widen, but never narrow.

const AXIS = /^[xy]axis\d*$/;

// Widens the figure's scales to hold `earlier` ones, which this returned, and returns the new ones.
export function holdScales({ layout, data }, earlier = new Map()) {
  const scales = new Map();
  const widen = (key, [from, to]) => {
    const ends = [from, to, ...(earlier.get(key) ?? [])];
    const span = [Math.min(...ends), Math.max(...ends)];
    scales.set(key, span);
    return from < to ? [...span] : span.toReversed();
  };
  for (const [name, axis] of Object.entries(layout)) {
    if (!AXIS.test(name) || !axis.range?.every(Number.isFinite)) continue;
    const key = [name, axis.type, axis.title?.text].join();
    axis.range = widen(key, axis.range);
    if (axis.type !== "log" || !Array.isArray(axis.tickvals) || !axis.ticktext) continue;
    const own = axis.tickvals.map((value, k) => [value, axis.ticktext[k]]);
    const ticks = new Map([...(earlier.get(`${key} ticks`) ?? []), ...own]);
    scales.set(`${key} ticks`, ticks);
    Object.assign(axis, { tickvals: [...ticks.keys()], ticktext: [...ticks.values()] });
  }
  data.forEach((trace, k) => {
    if ("zmax" in trace) [trace.zmin, trace.zmax] = widen(`${k} ${trace.name}`, [trace.zmin, trace.zmax]);
  });
  return scales;
}
