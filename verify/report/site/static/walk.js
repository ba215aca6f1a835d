// The three things to move, and the turning of pages. Only the atoms' curves are computed here.
"use strict";

// Draw now, and whenever the sliders or the room may have changed. After Back and after a reset, a
// browser sets the sliders with no "input" event, and only once the event that it does send is over.
function follow(form, draw) {
  form.addEventListener("input", draw);
  form.addEventListener("reset", () => requestAnimationFrame(draw));
  addEventListener("pageshow", () => requestAnimationFrame(draw));
  new ResizeObserver(draw).observe(form.querySelector(".plots"));
  draw();

  // A slider jumps to a finger before the browser knows that the finger has come to scroll.
  for (const slider of form.querySelectorAll("input")) {
    let before;
    slider.addEventListener("pointerdown", () => (before = slider.value));
    slider.addEventListener("pointercancel", () => {
      slider.value = before;
      draw();
    });
  }
}

// c = log Σ w·exp(μy − μ²/2) and δ = c′, with the largest term taken out so that nothing overflows.
function posterior(atoms, y) {
  const logs = atoms.map(({ place, weight }) => Math.log(weight) + place * y - (place * place) / 2);
  const largest = Math.max(...logs);
  const terms = logs.map((log) => Math.exp(log - largest));
  const total = terms.reduce((sum, term) => sum + term);
  const mean = terms.reduce((sum, term, k) => sum + term * atoms[k].place, 0) / total;
  const c = largest + Math.log(total) - Math.log(2 * Math.PI) / 2;
  return { c, m: Math.exp(c - (y * y) / 2), mean };
}

function moveAtoms(form) {
  const plots = form.querySelector(".plots");
  const [places, weights] = ["place", "weight"].map((name) => [...form.querySelectorAll(`[name=${name}]`)]);
  const axis = { label: "y", x: [-7, 7] };
  const marginal = new Panel(plots, { ...axis, title: "The atoms and the marginal m", y: [0, 0.45] });
  const convex = new Panel(plots, { ...axis, title: "c = y²/2 + log m", y: [-15, 25] });
  const rule = new Panel(plots, { ...axis, title: "The rule δ = c′", y: [-7, 7] });
  const ys = Array.from({ length: 281 }, (_, k) => -7 + k / 20);

  function draw() {
    const total = weights.reduce((sum, input) => sum + input.valueAsNumber, 0);
    const atoms = places.map((input, k) => ({
      place: input.valueAsNumber,
      weight: total ? weights[k].valueAsNumber / total : 1 / places.length,
    }));
    const values = ys.map((y) => posterior(atoms, y));
    marginal.clear().curve(ys, values.map(({ m }) => m));
    convex.clear().curve(ys, values.map(({ c }) => c));
    rule.clear().curve(ys, ys, "guide").curve(ys, values.map(({ mean }) => mean));
    atoms.forEach(({ place, weight }, k) => {
      const height = weight / Math.sqrt(2 * Math.PI); // the peak of this atom's own term of m
      marginal.curve([place, place], [0, height], "stem").dot(place, height, "atom", 8);
      places[k].nextElementSibling.value = signed(place.toFixed(1));
      weights[k].nextElementSibling.value = weight.toFixed(2);
    });
  }

  dragAtoms(marginal, places, draw);
  follow(form, draw);
}

// An atom follows a pointer that went down near it and set off sideways. Any other touch scrolls.
function dragAtoms(panel, places, draw) {
  const [REACH, SLACK] = [24, 4]; // pixels
  let held = null;
  panel.svg.classList.add("draggable");
  panel.svg.addEventListener("pointerdown", (event) => {
    const gap = (input) => Math.abs(panel.across(input.valueAsNumber) - panel.across(panel.pointed(event)));
    const input = places.reduce((nearest, other) => (gap(other) < gap(nearest) ? other : nearest));
    if (gap(input) > REACH) return;
    held = { input, start: event, offset: input.valueAsNumber - panel.pointed(event), moving: false };
    panel.svg.setPointerCapture(event.pointerId);
  });
  panel.svg.addEventListener("pointermove", (event) => {
    if (!held) return;
    const [across, down] = ["clientX", "clientY"].map((axis) => Math.abs(event[axis] - held.start[axis]));
    held.moving ||= across > Math.max(down, SLACK);
    if (!held.moving) return;
    held.input.value = panel.pointed(event) + held.offset;
    draw();
  });
  for (const type of ["pointerup", "pointercancel"]) panel.svg.addEventListener(type, () => (held = null));
}

// A slider over frames made beforehand. `show(x, frame)` draws one, and returns a sentence about it.
function stepThrough(form, show) {
  const { x, frames } = JSON.parse(form.querySelector("script").textContent);
  const slider = form.querySelector("input");
  follow(form, () => {
    const frame = frames[slider.valueAsNumber];
    form.querySelector("output").value = frame.value;
    slider.setAttribute("aria-valuetext", frame.value);
    form.querySelector(".reading-out").textContent = show(x, frame, frames[0]);
  });
}

const powerOfTen = (power) => `10${String(power).replace(/./g, (digit) => "⁰¹²³⁴⁵⁶⁷⁸⁹"[digit] ?? "⁻")}`;

function moveEpsilon(form) {
  const plots = form.querySelector(".plots");
  const axis = { label: "x", x: [0, 9] };
  const plain = new Panel(plots, { ...axis, title: "h(x)", y: [-0.05, 0.6] });
  const close = new Panel(plots, { label: "x", title: "h(x) / |h(dot)|", y: [-1.5, 3] });
  const size = new Panel(plots, { ...axis, title: "|h(x)|, thick where h < 0", y: [-42, 1], format: powerOfTen });
  stepThrough(form, (x, { h, dip: { at, depth, text } }) => {
    plain.clear().shadeBelow(0).curve(x, h).dot(at, depth);
    close.x = [at - 1.4, at + 1.4];
    close.clear().shadeBelow(0).curve(x, h.map((value) => value / -depth)).dot(at, -1);
    size.clear().shadeBelow(-16, "unseen").curve(x, h.map((value) => Math.log10(Math.abs(value))));
    size.curve(x, h.map((value) => Math.log10(-value)), "negative").dot(at, Math.log10(-depth));
    const unseen = -depth < 1e-16 ? " In the grey band, doubles would show only rounding error." : "";
    return `Proved negative at the dot: ${text}.${unseen}`;
  });
}

function moveTime(form) {
  const plots = form.querySelector(".plots");
  const axis = { label: "x", x: [-8, 8], y: [-1, 2] };
  const calm = new Panel(plots, { ...axis, title: "A true marginal" });
  const wild = new Panel(plots, { ...axis, title: "The impostor" });
  const whole = new Panel(plots, {
    ...axis,
    title: "The impostor, on a logarithmic scale",
    y: [-7, 7],
    format: (power) => (power ? (power < 0 ? "−" : "") + powerOfTen(Math.abs(power)) : "0"),
  });
  const logarithm = (u) => Math.asinh(u / 2) / Math.LN10; // ±log₁₀|u| for large u, and linear near 0
  stepThrough(form, (x, { true: marginal, impostor, dip }, start) => {
    calm.clear().shadeBelow(0).curve(x, start.true, "guide").curve(x, marginal);
    wild.clear().shadeBelow(0).curve(x, start.impostor, "guide").curve(x, impostor, "impostor");
    whole.clear().shadeBelow(0).curve(x, impostor.map(logarithm), "impostor");
    if (!dip) return "The plots show u(x, s) / m(0). The impostor is not seen to be negative yet.";
    if (dip.depth > wild.y[0]) wild.dot(dip.at, dip.depth);
    whole.dot(dip.at, logarithm(dip.depth));
    return `Proved negative at the dot: ${dip.text}.`;
  });
}

// Where a turn may stop: at the top of each slide, and within one that is taller than the window.
function stops() {
  const within = [...document.querySelectorAll(".slide")].flatMap((slide) => {
    const { top, height } = slide.getBoundingClientRect();
    const hidden = height - innerHeight > 2 ? height - innerHeight : 0;
    const turns = Math.ceil(hidden / (0.85 * innerHeight));
    return Array.from({ length: turns + 1 }, (_, k) => ({ id: slide.id, by: top + (k && (hidden * k) / turns) }));
  });
  return [{ id: "", by: -scrollY }, ...within];
}

// A presenter's remote sends the arrows, or Page Down and Page Up. A slider keeps the arrows only
// for a reader who has come to it by the keyboard.
function turnPages() {
  let pointing = false;
  document.addEventListener("pointerdown", () => (pointing = true));
  document.addEventListener("keydown", (event) => {
    if (event.key === "Tab") pointing = false;
    const direction = { ArrowRight: 1, PageDown: 1, ArrowLeft: -1, PageUp: -1 }[event.key];
    if (!direction || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
    if (event.key.startsWith("Arrow") && event.target.matches("input") && !pointing) return;
    const ahead = stops().filter(({ by }) => direction * by > 2);
    const next = ahead.at(direction > 0 ? 0 : -1);
    if (!next) return;
    event.preventDefault();
    document.activeElement.blur();
    history.replaceState(null, "", `#${next.id}`);
    scrollBy(0, next.by);
  });
}

for (const [id, start] of Object.entries({ atoms: moveAtoms, epsilon: moveEpsilon, time: moveTime })) {
  const form = document.getElementById(`move-${id}`);
  if (form) start(form);
}
turnPages();
