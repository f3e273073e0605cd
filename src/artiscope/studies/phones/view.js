// The view of the phone that the address names. It draws and arranges what the tables hold, and estimates nothing.

function showPhone() {
  const { place, options } = currentAddress();
  const view = place.startsWith("phone/") ? document.getElementById(place) : null;
  for (const each of document.querySelectorAll(".phone.open")) each.classList.toggle("open", each === view);
  for (const link of document.querySelectorAll(".picker a")) link.ariaCurrent = link.hash === `#${place}` ? "true" : null;
  if (!view) return;
  view.classList.add("open");
  showRoles(view, place);
  const holder = view.querySelector(".pictures");
  const data = JSON.parse(holder.dataset.pictures);
  showActivity(view, data.courses[chosen.dimension]);
  const speaker = JSON.parse(view.parentNode.querySelector(".picker").dataset.speaker);
  const names = speaker.channels.map(([name]) => name);
  const name = [options.articulator, `${options.articulator}y`, data.channel].find((each) => names.includes(each));
  const [, meaning, unit] = speaker.channels[names.indexOf(name)];
  const channel = { name, meaning, column: names.indexOf(name), label: unit ? `${name} (${unit})` : name };
  const focused = holder.contains(document.activeElement) && document.activeElement.name;
  const panels = [
    trajectoryFigure(data, speaker, channel, options.colour),
    spreadFigure(data, channel),
    mouthFigure(data, speaker, names),
    courseFigure(data, channel),
  ];
  const channels = speaker.channels.map(([each, what]) => [each, `${each}: ${what}`]);
  const contexts = data.contexts.map(([column]) => [column, column.replaceAll("_", " ")]);
  const choices = [
    choice("Channel", "articulator", channels, name),
    choice("Colour by", "colour", [["", "nothing"], ...contexts], options.colour),
  ];
  holder.replaceChildren(
    element("p", { class: "choices" }, ...choices),
    element("div", { class: "panels" }, ...panels.filter(Boolean)),
  );
  if (focused) holder.querySelector(`[name="${focused}"]`).focus();
}

function choice(title, option, entries, current) {
  const select = element("select", { name: option }, ...entries.map(([value, text]) => new Option(text, value)));
  select.value = entries.some(([value]) => value === current) ? current : entries[0][0];
  select.addEventListener("change", () => {
    amendAddress({ [option]: select.value });
    showPhone();
  });
  return element("label", {}, `${title} `, select);
}

// The same cells as the phone's row of the chart has.
function showRoles(view, place) {
  const shown = `[data-dimension="${chosen.dimension}"]`;
  const body = view.querySelector(`${shown} .roles tbody`);
  if (!body) return;
  const chartRow = document.querySelector(`${shown} .chart a[href="#${place}"]`).closest("tr");
  const cells = cellsOf(chartRow);
  const rows = [...chartRow.querySelectorAll("td[data-role]")].map((cell, column) => {
    const row = [...body.rows].find((each) => each.cells[0].textContent === cell.dataset.articulator);
    const { role, divergence, sureness } = cells[column];
    [role, divergence.toFixed(2), sureness].forEach((text, index) => (row.cells[2 + index].textContent = text));
    return { row, divergence, isCritical: role === "critical" };
  });
  rows.sort((one, other) => other.isCritical - one.isCritical || other.divergence - one.divergence);
  body.append(...rows.map(({ row }) => row));
  const critical = rows.filter(({ isCritical }) => isCritical);
  const names = critical.map(({ row }) => {
    const [name, meaning, , , sureness] = [...row.cells].map((cell) => cell.textContent);
    return `the ${meaning} (${[name, sureness].filter(Boolean).join("; ")})`;
  });
  const lead = element("b", {}, `Critical in ${chosen.dimension}D at threshold ${chosen.threshold}:`);
  const list = new Intl.ListFormat("en-GB").format(names) || "none";
  view.querySelector(`${shown} .critical p`).replaceChildren(lead, ` ${list}.`);
}

function spreadFigure(data, channel) {
  const [mean, deviation, grandMean, grandDeviation] = data.positions[channel.column];
  const dots = unpacked(data.dots, channel.column);
  const range = extent([...dots, grandMean - 3 * grandDeviation, grandMean + 3 * grandDeviation]);
  const counts = Array(36).fill(0);
  const width = (range[1] - range[0]) / counts.length;
  for (const dot of dots) counts[Math.floor((dot - range[0]) / width)] += 1;
  const curve = ([share, centre, spread]) =>
    Array.from({ length: 181 }, (_, step) => {
      const x = range[0] + (step * (range[1] - range[0])) / 180;
      const density = Math.exp(-(((x - centre) / spread) ** 2) / 2) / (spread * Math.sqrt(2 * Math.PI));
      return [x, share * dots.length * width * density];
    });
  const kinds = Object.hasOwn(data.kinds, channel.name) ? data.kinds[channel.name] : null;
  const curves = [[1, grandMean, grandDeviation], ...(kinds ?? [[1, mean, deviation]])].map(curve);
  const highest = extent([...counts, ...curves.flat().map(([, y]) => y)])[1];
  const plot = new Plot(`The spread of ${channel.name}`, range, [0, highest], channel.label, "Tokens");
  counts.forEach((count, bin) => {
    plot.box([range[0] + bin * width, range[0] + (bin + 1) * width], [0, count], { fill: "#CFE5F3", stroke: "#fff" });
  });
  curves.forEach((points, index) => plot.line(points, [GREY, BLUE, VERMILION][index], { "stroke-width": 2 }));
  const fitted = kinds ? "Of their two Gaussians, the commoner is blue, and the rarer red" : "Their Gaussian is blue";
  const numbers = (centre, spread) => `mean ${centre.toFixed(1)}, standard deviation ${spread.toFixed(1)}`;
  return plot.figure(
    `${dots.length} of the tokens, by ${channel.meaning}. The phone has ${numbers(mean, deviation)}. ${fitted}. The ` +
      `grand distribution is grey: ${numbers(grandMean, grandDeviation)}.`,
  );
}

function mouthFigure(data, speaker, names) {
  if (!speaker.sensors.length) return null;
  const clouds = speaker.sensors.map((sensor) => [..."xy"].map((axis) => unpacked(data.dots, names.indexOf(sensor + axis))));
  const outline = data.outline.map((stroke) => {
    const ys = unpacked(stroke, 1);
    return unpacked(stroke, 0).map((x, point) => [x, ys[point]]);
  });
  const corners = [...speaker.outline, ...outline].flat();
  const ranges = [0, 1].map((axis) => extent([...corners.map((point) => point[axis]), ...clouds.flatMap((each) => each[axis])], 0.08));
  const plot = new Plot("The mouth from the side", ...ranges, "x (mm, front to back)", "y (mm, upwards)", true);
  plot.line(speaker.roof, "#ddd", { "stroke-width": 4 });
  for (const stroke of speaker.outline) plot.line(stroke, GREY, { "stroke-width": 0.8 });
  for (const [xs, ys] of clouds) xs.forEach((x, token) => plot.dot(x, ys[token], { r: 1, fill: BLUE, opacity: 0.35 }));
  for (const stroke of outline) plot.line(stroke, BLUE, { "stroke-width": 1.4 });
  speaker.sensors.forEach((sensor) => {
    const [x, y] = [..."xy"].map((axis) => data.positions[names.indexOf(sensor + axis)]);
    const lowest = Math.min(y[0] - 2 * y[1], y[2] - 2 * y[3]);
    plot.text(sensor, plot.x(x[2]), plot.y(lowest) + 12, "middle", "#555");
  });
  return plot.figure("The mouth from the side: the tokens in blue over all speech in grey, with ellipses of two standard deviations.");
}

addEventListener("rolesshown", showPhone);
