// Fits tables to the viewport and draws the interactive figures, once they are visible.

// A table that is wider than its container is shown as one labeled block per row.
function fitTables(root) {
  const tables = [...root.querySelectorAll(".scroll > table")].filter((table) => !table.closest("details:not([open])"));
  for (const table of tables) table.classList.remove("stacked");
  // All widths are read before any is changed, so that the browser lays the page out once.
  for (const table of tables.filter((table) => table.offsetWidth > table.parentElement.clientWidth + 1)) {
    const [header, ...rows] = table.rows;
    for (const cell of rows.flatMap((row) => [...row.cells])) {
      cell.dataset.label = header.cells[cell.cellIndex]?.textContent.trim() ?? "";
    }
    table.classList.add("stacked");
  }
}

// plotly takes a while to start, so its source stays inert until a figure needs it.
let plotlyStarted;
async function startPlotly() {
  const bytes = Uint8Array.from(atob(document.getElementById("plotly-source").textContent), (c) => c.charCodeAt(0));
  const script = document.createElement("script");
  script.textContent = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).text();
  document.head.append(script);
}

async function drawRotatables() {
  for (const element of document.querySelectorAll(".rotatable:empty:not(details:not([open]) *)")) {
    await (plotlyStarted ??= startPlotly());
    if (element.hasChildNodes()) continue;
    const { data, layout } = JSON.parse(element.dataset.figure);
    layout.legend = { ...layout.legend, orientation: "h", x: 0.5, xanchor: "center", y: 1, yanchor: "bottom" };
    Plotly.newPlot(element, data, layout, { displayModeBar: false, responsive: true, scrollZoom: false });
  }
}

let layoutFrame;
function scheduleLayout() {
  cancelAnimationFrame(layoutFrame);
  layoutFrame = requestAnimationFrame(() => {
    fitTables(document);
    drawRotatables();
  });
}

document.addEventListener("toggle", scheduleLayout, true);
addEventListener("resize", scheduleLayout);
fitTables(document);
drawRotatables();

for (const figure of document.querySelectorAll(".slider")) {
  figure.querySelector("input").addEventListener("input", ({ target }) => {
    const frames = figure.querySelectorAll("img");
    frames.forEach((frame, index) => { frame.hidden = index !== target.valueAsNumber; });
    figure.querySelector("output").value = frames[target.valueAsNumber].alt;
  });
}
