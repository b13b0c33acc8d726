// Saves a PDF that the server drew, or draws a figure off screen with the Plotly that chart.js has loaded.

function savePdf({ pdf, name }) {
  const bytes = Uint8Array.from(atob(pdf), (character) => character.charCodeAt(0));
  const href = URL.createObjectURL(new Blob([bytes], { type: "application/pdf" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

async function saveFigure(data) {
  const figure = JSON.parse(data.figure);
  const { width, height } = figure.layout;
  const Plotly = await window.plotlyLoading;
  Plotly.downloadImage(figure, { ...data.options, width, height });
}

export default function ({ data }) {
  if (window.lastSaved === data.click) return;
  window.lastSaved = data.click;
  (data.pdf ? savePdf : saveFigure)(data);
}
