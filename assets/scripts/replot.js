// Gives a figure to Plotly. In a drag, most figures differ from the last only in their points and
// labels. Those are redrawn alone, in a fraction of the time, by the code that Plotly has for each kind
// of trace. That is not Plotly's public interface, so pyproject.toml caps its version.

const KINDS = new Set(["scatter", "bar", "heatmap"]);
const POINTWISE = ["x", "y", "z", "text", "hovertext", "customdata"];
const ARRAYS = {
  f8: Float64Array, f4: Float32Array,
  i4: Int32Array, i2: Int16Array, i1: Int8Array,
  u4: Uint32Array, u2: Uint16Array, u1: Uint8Array,
};

// Plotly's Python package writes NumPy's arrays in base 64.
function decoded(values) {
  if (!values?.bdata) return values;
  const text = atob(values.bdata);
  const bytes = new Uint8Array(text.length);
  for (let k = 0; k < text.length; k++) bytes[k] = text.charCodeAt(k);
  const flat = new ARRAYS[values.dtype](bytes.buffer);
  const [rows, columns] = values.shape?.split(",").map(Number) ?? [];
  return columns ? Array.from({ length: rows }, (_, k) => flat.subarray(k * columns, (k + 1) * columns)) : flat;
}

// Takes the points out of a trace. Names along an axis stay, since the axis shows them.
function takePoints(trace) {
  const points = {};
  for (const key of POINTWISE) {
    const values = decoded(trace[key]);
    const isNames = key.length === 1 && typeof values?.[0] === "string";
    if (typeof values !== "object" || !values?.length || isNames) continue;
    points[key] = values;
    trace[key] = "points";
  }
  return points;
}

function canMovePoints({ _fullData: traces, _fullLayout: { _plots: panels } }) {
  const isFixed = (axis) => !axis.autorange || axis.type === "category";
  return (
    traces.every((trace) => KINDS.has(trace.type) && !trace.error_y?.visible) &&
    Object.values(panels).every(({ xaxis, yaxis }) => isFixed(xaxis) && isFixed(yaxis))
  );
}

function movePoints(node, points) {
  const { _fullData: traces, _fullLayout: layout } = node;
  traces.forEach((trace, k) => {
    for (const each of [node.data[k], trace]) Object.assign(each, points[k]);
    if (trace.visible !== true) return;
    if (trace.type !== "heatmap") trace._length = Math.min(trace.x.length, trace.y.length);
    node.calcdata[k] = trace._module.calc(node, trace);
    Object.assign(node.calcdata[k][0], { t: node.calcdata[k][0].t ?? {}, trace });
  });
  for (const { crossTraceCalc } of layout._visibleModules) {
    for (const [name, panel] of Object.entries(layout._plots)) crossTraceCalc?.(node, panel, name);
  }
  layout._basePlotModules[0].plot(node);
  for (const { name, style } of layout._visibleModules) if (name !== "scatter") style(node);
}

// Told of a label's new place, Plotly would redraw everything. Told of its opacity, only that label.
function moveLabels(node, labels, before) {
  const changes = {};
  labels.forEach((label, k) => {
    if (JSON.stringify(label) === JSON.stringify(before[k])) return;
    node.layout.annotations[k] = structuredClone(label);
    changes[`annotations[${k}].opacity`] = label.opacity ?? 1;
  });
  return Object.keys(changes).length && window.Plotly.relayout(node, changes);
}

// Resolves when the figure is drawn. The figure is used up.
export async function replot(node, { data, layout }, config, isHurried) {
  const points = data.map(takePoints);
  const labels = structuredClone(layout.annotations ?? []);
  const outline = JSON.stringify([data, { ...layout, annotations: labels.length }]);
  const last = node.plotted;
  node.plotted = { outline, labels };
  if (isHurried && outline === last?.outline && canMovePoints(node)) {
    movePoints(node, points);
    return moveLabels(node, labels, last.labels);
  }
  data.forEach((trace, k) => Object.assign(trace, points[k]));
  return window.Plotly.react(node, { data, layout, config });
}
