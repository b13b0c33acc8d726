// Saves a PDF that the server drew, or draws a figure off screen with the Plotly that chart.js has loaded.

import { toPng, toSvg } from "./plate.js";

async function file({ kind, pdf, plate }) {
  if (kind === "pdf") {
    const bytes = Uint8Array.from(atob(pdf), (character) => character.charCodeAt(0));
    return new Blob([bytes], { type: "application/pdf" });
  }
  const drawing = await toSvg(await window.plotlyLoading, JSON.parse(plate));
  return kind === "png" ? toPng(drawing) : new Blob([drawing.text], { type: "image/svg+xml" });
}

async function save(data) {
  const href = URL.createObjectURL(await file(data));
  Object.assign(document.createElement("a"), { href, download: `${data.stem}.${data.kind}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export default function ({ data }) {
  if (window.lastSaved === data.click) return;
  window.lastSaved = data.click;
  save(data);
}
