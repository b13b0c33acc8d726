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

async function draw(chart) {
  const Plotly = await loadPlotly(chart.given.library);
  if (!chart.isConnected) return;
  const look = getComputedStyle(chart);
  const state = [chart.given.figure, look.color, chart.clientWidth].join();
  if (state === chart.drawn) return;
  chart.drawn = state;
  const figure = JSON.parse(chart.given.figure);
  const ground = getComputedStyle(chart.closest(".stApp")).backgroundColor;
  Object.assign(figure.layout, {
    width: chart.clientWidth,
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
    // The style sheet gives the text colour a transition, so a change of theme ends up here.
    chart.ontransitionend = () => draw(chart);
  }
  Object.assign(chart, { given: data, report: setTriggerValue, ariaLabel: data.title });
  chart.style.height = `${data.height}px`;
  draw(chart);
  return () => {
    chart.resizing.disconnect();
    window.Plotly?.purge(chart);
    chart.remove();
  };
}
