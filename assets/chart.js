// Draws a Plotly figure and, when the figure changes, updates it in place.

const TOOLBAR = {
  displaylogo: false,
  showSendToCloud: false,
  modeBarButtonsToRemove: ["select2d", "lasso2d", "autoScale2d", "zoomIn2d", "zoomOut2d"],
  toImageButtonOptions: { scale: 3 },
};

function loadPlotly(file) {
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

// On a projector, the charts of the first row fill the screen down to its foot.
function height(chart) {
  const page = chart.closest("[data-testid=stMainBlockContainer]");
  const room = innerHeight - 8 - (chart.getBoundingClientRect().top - page.getBoundingClientRect().top);
  return Math.floor(chart.given.large && room > 220 ? room : chart.given.height);
}

async function draw(chart) {
  const Plotly = await loadPlotly(chart.given.library);
  if (!chart.isConnected) return;
  const look = getComputedStyle(chart);
  const size = { width: chart.clientWidth, height: height(chart) };
  const state = [chart.given.figure, chart.given.large, look.color, size.width, size.height].join();
  if (state === chart.drawn) return;
  chart.drawn = state;
  const figure = JSON.parse(chart.given.figure);
  if (chart.given.large) enlarge(figure);
  chart.style.height = `${size.height}px`;
  const ground = getComputedStyle(chart.closest(".stApp")).backgroundColor;
  Object.assign(figure.layout, {
    ...size,
    uirevision: "keep the visitor's zoom",
    font: { color: look.color, family: look.fontFamily, ...figure.layout.font },
    paper_bgcolor: ground,
    plot_bgcolor: ground,
    modebar: { orientation: "v" },
  });
  await Plotly.react(chart, { ...figure, config: TOOLBAR });
  chart.removeAllListeners("plotly_click");
  chart.on("plotly_click", ({ points: [point] }) => {
    if (chart.given.clickable && point.customdata) chart.report("click", point.customdata[0]);
  });
}

export default function ({ data, parentElement, setTriggerValue }) {
  let chart = parentElement.querySelector(".dl-chart");
  if (!chart) {
    chart = parentElement.appendChild(document.createElement("div"));
    chart.className = "dl-chart";
    chart.role = "figure";
    chart.resizing = new ResizeObserver(() => draw(chart));
    chart.resizing.observe(chart);
    chart.resizing.observe(chart.closest("[data-testid=stMainBlockContainer]"));
    // The style sheet gives the text colour a transition, so a change of theme ends up here.
    chart.ontransitionend = () => draw(chart);
  }
  Object.assign(chart, { given: data, report: setTriggerValue, ariaLabel: data.title });
  chart.style.height ||= `${data.height}px`;
  draw(chart);
  return () => {
    chart.resizing.disconnect();
    window.Plotly?.purge(chart);
    chart.remove();
  };
}
