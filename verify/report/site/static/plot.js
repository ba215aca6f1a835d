// A panel of curves in SVG, drawn at its size on the screen so that its labels stay legible.
"use strict";

const SVG = "http://www.w3.org/2000/svg";
const MARGIN = { left: 44, right: 10, top: 28, bottom: 38 };

const signed = (value) => String(value).replace(/-/g, "−");

function add(parent, tag, attributes = {}, text = "") {
  const element = parent.appendChild(document.createElementNS(SVG, tag));
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.textContent = text;
  return element;
}

// Round values in the range, with at most `most` gaps between them.
function ticks([low, high], most) {
  const power = 10 ** Math.floor(Math.log10((high - low) / most));
  const step = [1, 2, 5, 10].map((k) => k * power).find((size) => (high - low) / size <= most);
  const first = Math.ceil(low / step);
  const count = Math.floor(high / step + 1e-9) - first + 1;
  return Array.from({ length: count }, (_, k) => Number(((first + k) * step).toPrecision(6)));
}

class Panel {
  // `x` and `y` are the ranges shown. `format` writes a tick of the vertical axis.
  constructor(parent, { title, label, x, y, format = signed }) {
    Object.assign(this, { title, label, x, y, format });
    this.svg = add(parent, "svg", { role: "img", "aria-label": title });
  }

  clear() {
    const box = this.svg.getBoundingClientRect();
    this.width = Math.max(1, box.width - MARGIN.left - MARGIN.right);
    this.height = Math.max(1, box.height - MARGIN.top - MARGIN.bottom);
    this.svg.replaceChildren();
    this.frame = add(this.svg, "g", { transform: `translate(${MARGIN.left} ${MARGIN.top})` });
    const centred = { x: this.width / 2, "text-anchor": "middle" };
    add(this.frame, "text", { ...centred, y: -12, class: "title" }, this.title);
    add(this.frame, "text", { ...centred, y: this.height + 34 }, this.label);
    for (const value of ticks(this.x, Math.max(3, this.width / 45))) {
      const x = this.across(value);
      add(this.frame, "line", { class: "grid", x1: x, x2: x, y2: this.height });
      add(this.frame, "text", { x, y: this.height + 17, "text-anchor": "middle" }, signed(value));
    }
    for (const value of ticks(this.y, Math.max(3, this.height / 36))) {
      const y = this.down(value);
      add(this.frame, "line", { class: "grid", y1: y, y2: y, x2: this.width });
      add(this.frame, "text", { x: -6, y: y + 4, "text-anchor": "end" }, this.format(value));
    }
    this.area = add(this.frame, "svg", { width: this.width, height: this.height }); // it clips
    return this;
  }

  across(x) {
    return (this.width * (x - this.x[0])) / (this.x[1] - this.x[0]);
  }

  down(y) {
    return (this.height * (this.y[1] - y)) / (this.y[1] - this.y[0]);
  }

  // The x under the pointer.
  pointed(event) {
    const offset = event.clientX - this.svg.getBoundingClientRect().left - MARGIN.left;
    return this.x[0] + (offset / this.width) * (this.x[1] - this.x[0]);
  }

  // A value that is not finite leaves a gap.
  curve(xs, ys, look = "") {
    const moves = xs.map((x, k) => {
      if (!Number.isFinite(ys[k])) return "";
      const y = Math.max(-1e5, Math.min(1e5, this.down(ys[k])));
      return `${Number.isFinite(ys[k - 1]) ? "L" : "M"}${this.across(x).toFixed(1)} ${y.toFixed(1)}`;
    });
    add(this.area, "path", { class: `curve ${look}`, d: moves.join("") });
    return this;
  }

  shadeBelow(y, look = "") {
    add(this.area, "rect", { class: `band ${look}`, y: this.down(y), width: this.width, height: this.height });
    return this;
  }

  dot(x, y, look = "", r = 5) {
    add(this.frame, "circle", { class: look, cx: this.across(x), cy: this.down(y), r });
    return this;
  }
}
