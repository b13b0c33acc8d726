// Draws a figure for print: see export/printing.py. A visitor's browser and the server's Chrome both run this.
//
// Each panel is a Plotly figure of its own, so its legend, colour bar and labels get the room they need.

const DOTS_PER_MM = 600 / 25.4;
const GAP = 6; // pixels between rows
const MOST_INDENT = 40; // pixels that a panel gives up to line up with those above and below it

function svg(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

const source = ({ woff2 }) => `url(data:font/woff2;base64,${woff2})`;

// Plotly measures its labels in this document, so the fonts must be here too.
async function loadFonts(fonts) {
  const faces = fonts.map((font) => new FontFace(font.family, source(font), font));
  for (const face of await Promise.all(faces.map((face) => face.load()))) document.fonts.add(face);
}

function styleSheet(fonts) {
  const face = (font) =>
    `@font-face{font-family:"${font.family}";font-style:${font.style};font-weight:${font.weight};src:${source(font)}}`;
  return `${fonts.map(face).join("")}text{font-synthesis:none;text-rendering:geometricPrecision}`;
}

// The margins that a figure's labels take. A surface has no such labels, and is slow to draw.
async function margins(Plotly, figure) {
  if (figure.layout.scene) return figure.layout.margin;
  const node = document.body.appendChild(document.createElement("div"));
  node.style.cssText = "position: fixed; left: -10000px; top: 0";
  try {
    await Plotly.newPlot(node, { ...structuredClone(figure), config: { staticPlot: true } });
    return { ...node._fullLayout._size };
  } finally {
    Plotly.purge(node);
    node.remove();
  }
}

// Each plot keeps its height whatever its labels take, and lines up with its neighbours.
function align(rows) {
  const widen = (panel, side, others) => {
    const most = Math.max(...others.map(({ taken }) => taken[side]));
    if (most > panel.taken[side]) panel.figure.layout.margin[side] = most;
    return most;
  };
  for (const row of rows) {
    const plot = Math.max(...row.map(({ figure: { layout } }) => layout.height - layout.margin.t - layout.margin.b));
    for (const panel of row) {
      panel.figure.layout.height = widen(panel, "t", row) + plot + widen(panel, "b", row);
      const column = rows.flat().filter(({ x, figure }) => x === panel.x && figure.layout.width === panel.figure.layout.width);
      widen(panel, "l", column.filter(({ taken }) => taken.l <= panel.taken.l + MOST_INDENT));
    }
  }
}

async function drawn(Plotly, figure, x, y) {
  const { width, height } = figure.layout;
  const options = { format: "svg", width, height, imageDataOnly: true };
  const text = await Plotly.toImage({ ...figure, config: { plotGlPixelRatio: 4 } }, options);
  const picture = new DOMParser().parseFromString(text, "image/svg+xml").documentElement;
  return svg("g", { transform: `translate(${x} ${y})` }, picture);
}

// The whole figure as SVG, which holds its fonts, and its size in millimetres.
export async function toSvg(Plotly, { rows, pixels, mm, fonts }) {
  await loadFonts(fonts);
  for (const panel of rows.flat()) panel.taken = await margins(Plotly, panel.figure);
  align(rows);
  const parts = [];
  let y = 0;
  for (const row of rows) {
    if (y) y += GAP;
    for (const { heading, x } of row) if (heading) parts.push(await drawn(Plotly, heading, x, y));
    y += row[0].heading?.layout.height ?? 0;
    for (const { figure, x } of row) parts.push(await drawn(Plotly, figure, x, y));
    y += row[0].figure.layout.height;
  }
  const size = { width: mm, height: (y * mm) / pixels };
  const whole = svg(
    "svg",
    { width: `${size.width}mm`, height: `${size.height.toFixed(2)}mm`, viewBox: `0 0 ${pixels} ${y}` },
    svg("style", {}, styleSheet(fonts)),
    svg("rect", { width: pixels, height: y, fill: rows[0][0].figure.layout.paper_bgcolor ?? "white" }),
    ...parts,
  );
  return { text: new XMLSerializer().serializeToString(whole), ...size };
}

function checksum(bytes) {
  let sum = ~0;
  for (const byte of bytes) {
    sum ^= byte;
    for (let bit = 0; bit < 8; bit++) sum = (sum >>> 1) ^ (sum & 1 ? 0xedb88320 : 0);
  }
  return ~sum;
}

// The chunk of a PNG that gives its dots per metre, and so its size on paper.
function resolution() {
  const chunk = new Uint8Array(21);
  const fields = new DataView(chunk.buffer);
  fields.setUint32(0, 9);
  chunk.set(new TextEncoder().encode("pHYs"), 4);
  for (const place of [8, 12]) fields.setUint32(place, Math.round(1000 * DOTS_PER_MM));
  chunk[16] = 1;
  fields.setInt32(17, checksum(chunk.subarray(4, 17)));
  return chunk;
}

export async function toPng({ text, width, height }) {
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(text)}`;
  await image.decode();
  const canvas = new OffscreenCanvas(Math.round(width * DOTS_PER_MM), Math.round(height * DOTS_PER_MM));
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  const png = await canvas.convertToBlob();
  const header = 33; // bytes
  return new Blob([png.slice(0, header), resolution(), png.slice(header)], { type: "image/png" });
}
