// Small SVG plots. All text goes in as text, never as markup.
const SVG = "http://www.w3.org/2000/svg";
const [BLUE, VERMILION, GREEN, GREY] = ["#0072B2", "#D55E00", "#009E73", "#888"];

function element(name, attributes = {}, ...children) {
  const isSvg = ["svg", "g", "path", "circle", "rect", "text"].includes(name);
  const made = isSvg ? document.createElementNS(SVG, name) : document.createElement(name);
  for (const [key, value] of Object.entries(attributes)) made.setAttribute(key, value);
  made.append(...children);
  return made;
}

function extent(values, margin = 0.04) {
  const known = values.filter(Number.isFinite);
  const [low, high] = known.length ? [Math.min(...known), Math.max(...known)] : [0, 1];
  const room = margin * (high - low) || 0.5;
  return [low - room, high + room];
}

// About five round numbers.
function ticks([low, high]) {
  const rough = (high - low) / 6;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((each) => each * power >= rough);
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, n) => +((first + n) * step).toPrecision(8));
}

class Plot {
  // With `isTrueShape`, a unit is as long on both axes.
  constructor(description, xRange, yRange, xLabel, yLabel, isTrueShape = false) {
    const [left, top, width] = [48, 8, 360];
    const height = isTrueShape ? (width * (yRange[1] - yRange[0])) / (xRange[1] - xRange[0]) : 220;
    Object.assign(this, { xRange, yRange });
    this.x = (value) => left + (width * (value - xRange[0])) / (xRange[1] - xRange[0]);
    this.y = (value) => top + (height * (yRange[1] - value)) / (yRange[1] - yRange[0]);
    const box = `0 0 ${left + width + 14} ${top + height + 38}`;
    this.svg = element("svg", { viewBox: box, role: "group", "aria-label": description });
    this.svg.append(element("path", { d: `M${left},${top}v${height}h${width}`, fill: "none", stroke: "#444" }));
    const minus = (tick) => String(tick).replace("-", "−");
    for (const tick of ticks(xRange)) this.text(minus(tick), this.x(tick), top + height + 15);
    for (const tick of yLabel ? ticks(yRange) : []) this.text(minus(tick), left - 5, this.y(tick) + 4, "end");
    this.text(xLabel, left + width / 2, top + height + 32);
    this.text(yLabel, -top - height / 2, 12).setAttribute("transform", "rotate(-90)");
  }

  text(words, x, y, anchor = "middle", fill = "#1a1a1a") {
    return this.svg.appendChild(element("text", { x, y, "text-anchor": anchor, fill }, words));
  }

  // A point without a value breaks the line.
  line(points, stroke, attributes = {}, parent = this.svg) {
    let d = "";
    let isJoined = false;
    for (const [x, y] of points) {
      if (Number.isFinite(y)) d += `${isJoined ? "L" : "M"}${this.x(x).toFixed(1)},${this.y(y).toFixed(1)}`;
      isJoined = Number.isFinite(y);
    }
    parent.append(element("path", { d, stroke, fill: "none", "stroke-linejoin": "round", ...attributes }));
  }

  dot(x, y, attributes, parent = this.svg) {
    parent.append(element("circle", { cx: this.x(x).toFixed(1), cy: this.y(y).toFixed(1), ...attributes }));
  }

  box([x0, x1], [y0, y1], attributes) {
    const size = { width: this.x(x1) - this.x(x0), height: this.y(y0) - this.y(y1) };
    this.svg.append(element("rect", { x: this.x(x0), y: this.y(y1), ...size, ...attributes }));
  }

  figure(caption, ...more) {
    return element("figure", {}, this.svg, element("figcaption", {}, caption), ...more);
  }
}

// One entry of the last axis of an array that view.py has packed, with NaN for a gap.
function unpacked({ low, step, bytes }, column) {
  const codes = atob(bytes);
  const values = [];
  for (let index = column; index < codes.length; index += low.length) {
    const code = codes.charCodeAt(index);
    values.push(code === 255 ? NaN : low[column] + code * step[column]);
  }
  return values;
}
