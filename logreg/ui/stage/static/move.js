// Moves the marks that Plotly has drawn, without asking it to draw again.
//
// Plotly rechecks every attribute of a chart on each update, even through `animate`, which held
// playback under 40 frames a second. Each function returns false for a trace that it cannot move.

const OUT_OF_SIGHT = "translate(-9999,-9999)";
const FARTHEST = 1e5;

function pixel(axis, value) {
  const place = axis.c2p(value, true);
  return Number.isFinite(place) ? Math.max(-FARTHEST, Math.min(place, FARTHEST)).toFixed(2) : null;
}

function moveLine(group, trace, places) {
  const paths = group.querySelectorAll(".js-line");
  if (paths.length !== 1 || trace.fill || trace.line.shape || places.includes(null)) return false;
  paths[0].setAttribute("d", places.length ? `M${places.join("L")}` : "");
  return true;
}

function moveMarkers(group, trace, places) {
  const marks = [...group.querySelectorAll(".point")];
  const alike = !Object.values(trace.marker).some((value) => value?.map);
  if (!marks.length || !alike || trace.error_x || trace.error_y) return false;
  while (marks.length < places.length) {
    marks.push(marks[0].parentNode.appendChild(marks[0].cloneNode()));
  }
  marks.forEach((mark, i) => {
    mark.setAttribute("transform", places[i] ? `translate(${places[i]})` : OUT_OF_SIGHT);
  });
  return true;
}

function moveText(group, _, places) {
  const labels = group.querySelectorAll(".textpoint text");
  if (labels.length !== places.length || places.includes(null)) return false;
  labels.forEach((label, i) => {
    label.setAttribute("x", places[i][0]);
    label.setAttribute("y", places[i][1]);
  });
  return true;
}

function moveBars(group, trace, { xaxis, yaxis, barmode }) {
  const bars = group.querySelectorAll(".point path");
  const flat = trace.orientation === "h";
  const [lengths, positions] = flat ? [trace.x, trace.y] : [trace.y, trace.x];
  const plain = !trace.base && !trace.text && ["group", "overlay"].includes(barmode);
  if (!plain || bars.length !== lengths.length) return false;
  bars.forEach((bar, i) => {
    const { p, p0, p1 } = bar.parentNode.__data__;
    const shift = positions ? positions[i] - p : 0;
    const [along, across] = [[0, lengths[i]], [p0 + shift, p1 + shift]];
    const [x0, x1] = (flat ? along : across).map((value) => pixel(xaxis, value));
    const [y0, y1] = (flat ? across : along).map((value) => pixel(yaxis, value));
    bar.setAttribute("d", `M${x0},${y0}V${y1}H${x1}V${y0}Z`);
  });
  return true;
}

// The colour at a share of the way along a scale of "rgba(…)" stops.
function shade(scale, share) {
  const above = Math.max(scale.findIndex(([stop]) => stop >= share), 1);
  const [[from, low], [to, high]] = scale
    .slice(above - 1, above + 1)
    .map(([stop, colour]) => [stop, colour.match(/[\d.]+/g).map(Number)]);
  return `rgba(${low.map((part, i) => part + ((high[i] - part) * (share - from)) / (to - from))})`;
}

function textNodes(node) {
  return node.data ? [node] : [...node.childNodes].flatMap(textNodes);
}

// Plotly draws a table of shaded cells as one image, under a label for each cell that has text.
function moveCells(graph, { z, text, zmin, zmax, colorscale }, before) {
  const markup = (cells) => cells.flat().map((cell) => cell.replace(/(^|>)[^<]+/g, "$1_")).join();
  const labels = [...graph.querySelectorAll(".heatmap-label text")].flatMap(textNodes);
  const words = text.flat().flatMap((cell) => cell.split(/<.*?>/).filter(Boolean));
  if (markup(text) !== markup(before.text) || labels.length !== words.length) return false;
  labels.forEach((label, i) => (label.data = words[i]));
  const cell = (value, x, y) =>
    `<path d="M${x},${y}h1v1h-1z" fill="${shade(colorscale, (value - zmin) / (zmax - zmin))}"/>`;
  const cells = z.flatMap((row, y) => row.map((value, x) => cell(value, x, y))).join("");
  const frame = `viewBox="0 0 ${z[0].length} ${z.length}" preserveAspectRatio="none"`;
  const image = `<svg xmlns="http://www.w3.org/2000/svg" ${frame} shape-rendering="crispEdges">${cells}</svg>`;
  const href = `data:image/svg+xml,${encodeURIComponent(image)}`;
  graph.querySelector(".hm image").setAttributeNS("http://www.w3.org/1999/xlink", "href", href);
  return true;
}

const BY_MODE = { lines: moveLine, markers: moveMarkers, text: moveText };

const isNumbers = (value) => value instanceof Float32Array;

// The attributes of a trace that can change without Plotly, on axes that hold still.
export function movableKeys(trace, { xaxis, yaxis }) {
  if (!xaxis?.range || !yaxis?.range) return [];
  if (["scatter", "bar"].includes(trace.type)) return ["x", "y"].filter((key) => isNumbers(trace[key]));
  const isTable = trace.type === "heatmap" && trace.texttemplate === "%{text}";
  if (!isTable || !Array.isArray(trace.z[0])) return [];
  const topDown = [-0.5, trace.z[0].length - 0.5, trace.z.length - 0.5, -0.5];
  return [...xaxis.range, ...yaxis.range].every((end, i) => end === topDown[i]) ? ["z", "text"] : [];
}

export function moveTrace(graph, index, trace, before) {
  if (trace.type === "heatmap") return moveCells(graph, trace, before);
  const groups = [...graph.querySelectorAll(".cartesianlayer .trace")];
  const group = groups.find((each) => each.__data__?.[0].trace.index === index);
  const layout = graph._fullLayout;
  if (!group || trace.xaxis || trace.yaxis) return false;
  if (trace.type === "bar") return moveBars(group, trace, layout);
  const places = Array.from(trace.x, (x, i) => {
    const place = [pixel(layout.xaxis, x), pixel(layout.yaxis, trace.y[i])];
    return place.includes(null) ? null : place;
  });
  return BY_MODE[trace.mode]?.(group, trace, places) ?? false;
}
