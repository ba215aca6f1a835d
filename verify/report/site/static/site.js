// Every page reads without this file. It adds the tracing of the proof graph.
"use strict";

document.documentElement.classList.add("script");

// Light up all that a claim rests on and all that rests on it, and show its statement.
function traceGraph(graph, preview) {
  const edges = [...graph.querySelectorAll(".edge")];
  const nodes = [...graph.querySelectorAll(".node")];
  const statements = preview.querySelectorAll("[data-claim]");
  let pinned = null; // the claim whose trace stays until it is dismissed
  let touched = false;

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
    for (const statement of statements) statement.hidden = statement.dataset.claim !== id;
    graph.classList.toggle("tracing", id !== null);
    preview.classList.toggle("pinned", id !== null && id === pinned);
    preview.hidden = id === null;
  }

  function pin(id) {
    pinned = id;
    trace(id);
    const node = nodes.find((node) => node.dataset.claim === id);
    const covered = node && node.getBoundingClientRect().bottom + 12 - preview.getBoundingClientRect().top;
    if (covered > 0) scrollBy(0, covered);
  }

  // A listener for "focus" on an SVG element would make that element a second stop for Tab.
  const frame = graph.parentElement;
  const claimOf = (element) => element?.closest(".node")?.dataset.claim ?? null;
  const hovers = (event) => event.pointerType !== "touch";
  frame.addEventListener("pointerover", (event) => hovers(event) && trace(claimOf(event.target) ?? pinned));
  frame.addEventListener("pointerleave", (event) => hovers(event) && trace(pinned));
  frame.addEventListener("focusin", (event) => touched || trace(claimOf(event.target) ?? pinned));
  frame.addEventListener("focusout", () => trace(pinned));

  // A finger cannot hover, so its first tap pins the trace, and only its second opens the claim.
  frame.addEventListener("pointerdown", (event) => (touched = !hovers(event)));
  frame.addEventListener("click", (event) => {
    const id = claimOf(event.target);
    if (id !== null && (!touched || id === pinned)) return;
    event.preventDefault();
    pin(id);
  });
  preview.querySelector("button").addEventListener("click", () => pin(null));
  document.addEventListener("keydown", (event) => {
    touched = false;
    if (event.key === "Escape") pin(null);
  });
  pin(claimOf(document.getElementById(location.hash.slice(1))));
}

if (document.querySelector(".graph")) {
  traceGraph(document.querySelector(".graph"), document.querySelector(".preview"));
}
