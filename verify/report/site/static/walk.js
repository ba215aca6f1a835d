// The three things to move, and the arrow keys. Only the atoms' curves are computed here.
"use strict";

// Draw now, whenever a slider moves, and whenever the width changes.
function follow(section, draw) {
  section.addEventListener("input", draw);
  new ResizeObserver(draw).observe(section.querySelector(".plots"));
  draw();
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

function moveAtoms(section) {
  const plots = section.querySelector(".plots");
  const [places, weights] = ["place", "weight"].map((name) => [...section.querySelectorAll(`[name=${name}]`)]);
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

  let held = null;
  marginal.svg.classList.add("draggable");
  marginal.svg.addEventListener("pointerdown", (event) => {
    const gap = (input) => Math.abs(input.valueAsNumber - marginal.pointed(event));
    held = places.reduce((nearest, input) => (gap(input) < gap(nearest) ? input : nearest));
    marginal.svg.setPointerCapture(event.pointerId);
  });
  marginal.svg.addEventListener("pointermove", (event) => {
    if (!held) return;
    held.value = marginal.pointed(event);
    draw();
  });
  for (const type of ["pointerup", "pointercancel"]) marginal.svg.addEventListener(type, () => (held = null));
  follow(section, draw);
}

// A slider over frames made beforehand. `show(x, frame)` draws one, and returns a sentence about it.
function stepThrough(section, show) {
  const { x, frames } = JSON.parse(section.querySelector("script").textContent);
  const slider = section.querySelector("input");
  follow(section, () => {
    const frame = frames[slider.valueAsNumber];
    section.querySelector("output").value = frame.value;
    slider.setAttribute("aria-valuetext", frame.value);
    section.querySelector(".reading-out").textContent = show(x, frame, frames[0]);
  });
}

function moveEpsilon(section) {
  const plots = section.querySelector(".plots");
  const raised = (power) => String(power).replace(/./g, (digit) => "⁰¹²³⁴⁵⁶⁷⁸⁹"[digit] ?? "⁻");
  const axis = { label: "x", x: [0, 9] };
  const plain = new Panel(plots, { ...axis, title: "h(x)", y: [-0.05, 0.6] });
  const close = new Panel(plots, { label: "x", title: "h(x), magnified to −1 at the dot", y: [-1.5, 3] });
  const size = new Panel(plots, {
    ...axis,
    title: "|h(x)|, thick where h < 0",
    y: [-42, 1],
    format: (power) => `10${raised(power)}`,
  });
  stepThrough(section, (x, { h, at, depth, text }) => {
    plain.clear().shadeBelow(0).curve(x, h).dot(at, depth);
    close.x = [at - 1.4, at + 1.4];
    close.clear().shadeBelow(0).curve(x, h.map((value) => value / -depth)).dot(at, -1);
    size.clear().shadeBelow(-16, "unseen").curve(x, h.map((value) => Math.log10(Math.abs(value))));
    size.curve(x, h.map((value) => Math.log10(-value)), "negative").dot(at, Math.log10(-depth));
    const unseen = -depth < 1e-16 ? " In the grey band, doubles would show only rounding error." : "";
    return `Proved negative: h(${at}) = ${text}.${unseen}`;
  });
}

function moveTime(section) {
  const plots = section.querySelector(".plots");
  const axis = { label: "x", x: [-8, 8], y: [-1, 2] };
  const calm = new Panel(plots, { ...axis, title: "A true marginal: u(x, s) / m(0)" });
  const wild = new Panel(plots, { ...axis, title: "exp(−y²/4 − y⁴/100)" });
  stepThrough(section, (x, frame, start) => {
    calm.clear().shadeBelow(0).curve(x, start.true, "guide").curve(x, frame.true);
    wild.clear().shadeBelow(0).curve(x, start.impostor, "guide").curve(x, frame.impostor, "impostor");
    if (!frame.text) return "The impostor is not seen to be negative here. Move the slider.";
    return `Proved negative: the impostor has u(${frame.at}, ${frame.value}) = ${frame.text}.`;
  });
}

function turnPage(event) {
  const direction = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
  if (!direction || event.altKey || event.ctrlKey || event.metaKey || event.target.matches("input")) return;
  const ahead = [...document.querySelectorAll(".slide")].filter(
    (slide) => direction * slide.getBoundingClientRect().top > 2,
  );
  const next = ahead.at(direction > 0 ? 0 : -1);
  if (next) {
    event.preventDefault();
    location.replace(`#${next.id}`);
  }
}

for (const [id, start] of Object.entries({ atoms: moveAtoms, epsilon: moveEpsilon, time: moveTime })) {
  const section = document.getElementById(`move-${id}`);
  if (section) start(section);
}
document.addEventListener("keydown", turnPage);
