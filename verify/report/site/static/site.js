// Every page reads without this file. It adds the tracing of the proof graph.
"use strict";

document.documentElement.classList.add("script");

// Light up all that a claim rests on and all that rests on it, and show its statement.
function traceGraph(graph, preview) {
  const edges = [...graph.querySelectorAll(".edge")];
  const nodes = [...graph.querySelectorAll(".node")];

  function follow(id, near, far) {
    const reached = new Set([id]);
    const followed = [];
    for (const current of reached) {
      for (const edge of edges.filter((edge) => edge.dataset[near] === current)) {
        const repair = edge.classList.contains("repair");
        if (!repair) reached.add(edge.dataset[far]);
        if (!repair || current === id) followed.push(edge);
      }
    }
    return followed;
  }

  function trace(id) {
    const lit = new Set([...follow(id, "from", "to"), ...follow(id, "to", "from")]);
    const ids = new Set([id, ...[...lit].flatMap((edge) => [edge.dataset.from, edge.dataset.to])]);
    for (const edge of edges) edge.classList.toggle("traced", lit.has(edge));
    for (const node of nodes) node.classList.toggle("traced", ids.has(node.dataset.claim));
    for (const statement of preview.children) statement.hidden = statement.dataset.claim !== id;
    graph.classList.toggle("tracing", id !== null);
    preview.hidden = id === null;
  }

  // A listener for "focus" on an SVG element would make that element a second stop for Tab.
  const frame = graph.parentElement;
  const claimAt = (event) => event.target.closest(".node")?.dataset.claim ?? null;
  for (const type of ["pointerover", "focusin"]) frame.addEventListener(type, (event) => trace(claimAt(event)));
  for (const type of ["pointerleave", "focusout"]) frame.addEventListener(type, () => trace(null));
}

if (document.querySelector(".graph")) {
  traceGraph(document.querySelector(".graph"), document.querySelector(".preview"));
}
