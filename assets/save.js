// Draws a figure off screen and saves it, with the Plotly that chart.js has loaded.

export default function ({ data }) {
  if (window.lastSaved === data.click) return;
  window.lastSaved = data.click;
  const figure = JSON.parse(data.figure);
  const { width, height } = figure.layout;
  window.plotlyLoading.then((Plotly) =>
    Plotly.downloadImage(figure, { ...data.options, width, height }),
  );
}
