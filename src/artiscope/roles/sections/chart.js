// The role charts' sliders. A phone's ladder has its roles after each step of the greedy search, and the
// search stops at the first step whose largest divergence is within the threshold.
for (const chart of document.querySelectorAll(".chart")) {
  const data = JSON.parse(chart.dataset.chart);
  const slider = chart.querySelector("input");
  const readout = chart.querySelector(".readout");

  function fill(role, divergence, threshold, isDoubtful) {
    if (role === "critical") return isDoubtful ? data.colours.doubtful : data.colours.critical;
    const share = Math.min(divergence / threshold, 1);
    return `rgb(${data.colours.nearly.map((part) => Math.round(255 + share * (part - 255)))})`;
  }

  function show(stop) {
    const threshold = data.stops[stop];
    const marks = data.marks[stop];
    chart.querySelector("output").textContent = threshold;
    chart.querySelector(".unmarked").hidden = Boolean(marks);
    slider.setAttribute("aria-valuetext", threshold);
    readout.textContent = "";
    chart.querySelectorAll("tbody tr").forEach((row, phone) => {
      const ladder = data.ladders[phone];
      if (!ladder) return;
      const rung = ladder.find((each) => each.largest <= threshold) ?? ladder.at(-1);
      row.querySelectorAll("td[data-role]").forEach((cell, articulator) => {
        const role = rung.roles[articulator];
        const divergence = rung.divergences[articulator];
        const [label, remark, isFragile] = marks ? marks[phone][articulator] : ["", "", false];
        cell.dataset.role = role;
        cell.style.background = fill(role, divergence, threshold, label === "?");
        cell.classList.toggle("fragile", isFragile);
        cell.querySelector("b").textContent = label;
        cell.title = `${cell.dataset.about}: ${role}, divergence ${divergence.toFixed(2)}.${remark}${cell.dataset.shift}`;
      });
    });
  }

  slider.max = data.stops.length - 1;
  slider.value = data.start;
  slider.hidden = readout.hidden = false;
  slider.addEventListener("input", () => show(slider.valueAsNumber));
  for (const event of ["click", "mouseover"]) {
    chart.addEventListener(event, ({ target }) => {
      const cell = target.closest("td[data-role]");
      if (cell) readout.textContent = cell.title;
    });
  }
}

// A closed section would be missing from the printed page.
addEventListener("beforeprint", () => document.querySelectorAll("details").forEach((each) => (each.open = true)));
