// One threshold and one dimension hold for the whole page. They are kept in its address.
const allControls = [...document.querySelectorAll(".controls")];
const setup = allControls.length ? JSON.parse(allControls[0].dataset.controls) : null;
const chosen = { threshold: setup?.threshold, dimension: setup?.dimensions[0] };
const charts = new Map([...document.querySelectorAll(".chart")].map((each) => [each, null]));

// A row's cells at the chosen threshold.
function cellsOf(row) {
  const chart = row.closest(".chart");
  charts.set(chart, charts.get(chart) ?? JSON.parse(chart.dataset.chart));
  const data = charts.get(chart);
  const state = data.states[data.stops[setup.stops.indexOf(chosen.threshold)].rows[row.sectionRowIndex]];
  return state.map(([role, divergence, label = "", sureness = "", isFragile = 0]) => {
    return { role, divergence, label, sureness, isFragile: Boolean(isFragile) };
  });
}

function fill({ role, divergence, label }) {
  if (role === "critical") return label === "?" ? setup.colours.doubtful : setup.colours.critical;
  const share = Math.min(divergence / chosen.threshold, 1);
  return `rgb(${setup.colours.nearly.map((part) => Math.round(255 + share * (part - 255)))})`;
}

function showChart(chart) {
  for (const row of chart.querySelectorAll("tbody tr")) {
    const states = cellsOf(row);
    row.querySelectorAll("td[data-role]").forEach((cell, column) => {
      const state = states[column];
      if (state.divergence === null) return;
      const finding = [`${state.role}, divergence ${state.divergence.toFixed(2)}`, state.sureness].filter(Boolean);
      cell.dataset.role = state.role;
      cell.style.background = fill(state);
      cell.classList.toggle("fragile", state.isFragile);
      cell.querySelector("b").textContent = state.label;
      cell.title = cell.ariaLabel = `${cell.dataset.about}: ${finding.join("; ")}.${cell.dataset.shift}`;
    });
  }
  const data = charts.get(chart);
  const sentences = data.stops[setup.stops.indexOf(chosen.threshold)].sentences;
  const items = sentences.map((each) => Object.assign(document.createElement("li"), { textContent: data.texts[each] }));
  chart.querySelector(".sentences").replaceChildren(...items);
  const readout = chart.querySelector(".readout");
  readout.textContent = readout.cell?.title ?? readout.textContent;
}

function showChosen() {
  for (const controls of allControls) {
    const slider = controls.querySelector("input");
    slider.value = setup.stops.indexOf(chosen.threshold);
    slider.ariaValueText = controls.querySelector("output").textContent = chosen.threshold;
    for (const button of controls.querySelectorAll("button")) button.ariaPressed = +button.value === chosen.dimension;
  }
  const isResampled = setup.resampled.includes(chosen.threshold);
  for (const part of document.querySelectorAll("[data-threshold]")) {
    part.hidden = part.dataset.threshold === "other" ? isResampled : +part.dataset.threshold !== chosen.threshold;
  }
  for (const part of document.querySelectorAll("[data-dimension]")) {
    part.hidden = +part.dataset.dimension !== chosen.dimension;
  }
  for (const part of document.querySelectorAll(".threshold")) part.textContent = chosen.threshold;
  for (const chart of charts.keys()) if (!chart.closest("[hidden]")) showChart(chart);
  dispatchEvent(new Event("rolesshown"));
}

function takeOptions() {
  const { options } = currentAddress();
  chosen.threshold = setup.stops.includes(+options.threshold) ? +options.threshold : setup.threshold;
  chosen.dimension = setup.dimensions.includes(+options.dimension) ? +options.dimension : setup.dimensions[0];
  showChosen();
}

function openPhone(cell) {
  const place = cell.parentNode.querySelector("a").getAttribute("href").slice(1);
  location.hash = addressOf(place, { articulator: cell.dataset.articulator });
}

function listenToChart(chart) {
  const readout = chart.querySelector(".readout");
  const grid = [...chart.querySelectorAll("tbody tr")].map((row) => [...row.querySelectorAll("td[data-role]")]);
  const moves = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
  readout.hidden = false;
  chart.querySelector("table").role = "grid";
  // The chart is one stop of the Tab key, and the arrow keys move within it.
  for (const each of chart.querySelectorAll("tbody a, td[data-role]")) each.tabIndex = -1;
  let reachable = grid[0][0];
  reachable.tabIndex = 0;
  grid.forEach((cells, row) =>
    cells.forEach((cell, column) => {
      const read = () => Object.assign(readout, { cell, textContent: cell.title });
      cell.addEventListener("mouseover", read);
      cell.addEventListener("focus", () => {
        reachable.tabIndex = -1;
        reachable = Object.assign(cell, { tabIndex: 0 });
        read();
      });
      cell.addEventListener("click", () => openPhone(cell));
      cell.addEventListener("keydown", (event) => {
        if (event.altKey || event.metaKey) return;
        if (event.key in moves) grid[row + moves[event.key][0]]?.[column + moves[event.key][1]]?.focus();
        else if (["Enter", " "].includes(event.key)) openPhone(cell);
        else return;
        event.preventDefault();
      });
    }),
  );
}

if (setup) {
  for (const controls of allControls) {
    const choose = (change) => {
      amendAddress(change);
      takeOptions();
    };
    controls.hidden = false;
    controls.addEventListener("input", ({ target }) => choose({ threshold: setup.stops[target.valueAsNumber] }));
    controls.addEventListener("click", ({ target }) => target.matches("button") && choose({ dimension: +target.value }));
  }
  for (const chart of charts.keys()) listenToChart(chart);
  for (const name of Object.keys(chosen)) lastingOptions.add(name);
  addEventListener("addresschanged", takeOptions);
}
