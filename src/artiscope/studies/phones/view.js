// The view of the phone that the address names. It draws and arranges what the tables hold, and estimates nothing.
const CONTEXT_COLOURS = [BLUE, VERMILION, GREEN, "#E69F00", "#CC79A7", "#56B4E9"];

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

function trajectoryFigure(data, speaker, channel, context) {
  const all = unpacked(data.trajectories, channel.column);
  const mean = unpacked(data.mean, channel.column);
  const lags = data.lags;
  const title = `Tokens of ${channel.name} in time`;
  const plot = new Plot(title, extent(lags, 0), extent([...all, ...mean]), "ms from the midpoint", channel.label);
  const values = new Map(data.contexts).get(context) ?? data.tokens.map(() => "");
  const count = (value) => values.filter((each) => each === value).length;
  const commonest = [...new Set(values)].sort((one, other) => count(other) - count(one));
  const colourOf = (value) => CONTEXT_COLOURS[commonest.indexOf(value)] ?? GREY;
  const [gesture, landmarks] = data.landmarks.find(([name]) => channel.name.startsWith(name)) ?? data.landmarks[0] ?? [];
  const readout = element("p", { class: "pointed-token", "aria-live": "polite" }, "Point at a token to find it.");
  const label = element("rect", { y: plot.y(plot.yRange[1]), height: 220, fill: "#f0f0f0" });
  plot.svg.prepend(label);

  data.tokens.forEach(([recording, start, end, word], number) => {
    const own = all.slice(number * lags.length, (number + 1) * lags.length);
    const points = lags.map((lag, index) => [lag, own[index]]);
    const about = `Recording ${recording}, ${start} to ${end} s${word ? `, in “${word}”` : ""}.`;
    const token = element("g", { class: "token", tabindex: 0, role: "img", "aria-label": about });
    const colour = colourOf(values[number]);
    plot.line(points, colour, { class: "line", opacity: 0.55 }, token);
    plot.line(points, "transparent", { "stroke-width": 6 }, token);
    (landmarks?.[number] ?? []).forEach((lag, index) => {
      const place = ((lag ?? NaN) - lags[0]) / (lags[1] - lags[0]);
      const height = own[Math.floor(place)] + (place % 1) * (own[Math.ceil(place)] - own[Math.floor(place)]);
      const isPlateau = ["target", "release"].includes(speaker.landmarks[index]);
      if (Number.isFinite(height)) plot.dot(lag, height, { r: 2.2, stroke: colour, fill: isPlateau ? colour : "#fff" }, token);
    });
    const point = () => {
      plot.svg.querySelector(".pointed")?.classList.remove("pointed");
      token.classList.add("pointed");
      const half = Math.min(data.halves[number], lags.at(-1));
      label.setAttribute("x", plot.x(-half));
      label.setAttribute("width", plot.x(half) - plot.x(-half));
      const value = values[number] ? ` ${context}: ${values[number]}.` : "";
      readout.replaceChildren(`${about}${value} `, ...correctionOf(speaker.corrections, recording, start, end));
    };
    // A token that was clicked stays chosen, so that the pointer can leave the plot to copy its row.
    token.addEventListener("mouseover", () => plot.svg.contains(document.activeElement) || point());
    token.addEventListener("focus", point);
    plot.svg.append(token);
  });
  plot.line(lags.map((lag, index) => [lag, mean[index]]), "#000", { "stroke-width": 2.5, "pointer-events": "none" });

  const keys = commonest.slice(0, CONTEXT_COLOURS.length).map((value) => [colourOf(value), value || "none"]);
  if (commonest.length > keys.length) keys.push([GREY, "others"]);
  const entries = keys.map(([colour, text]) => element("span", {}, element("b", { style: `color:${colour}` }, "━ "), text));
  const marks = gesture ? ` On the gesture of ${gesture}, rings are onset and offset, and dots target and release.` : "";
  const caption = `${data.tokens.length} tokens drawn at random, and in black the mean of all.${marks}`;
  return plot.figure(caption, element("div", { class: "legend" }, ...(keys[1] ? entries : [])), readout);
}

// What to do to leave a token out, with its row in the columns of the speaker's own corrections file.
function correctionOf({ file, columns, separator }, utterance, start, end) {
  const hasTimes = columns.includes("start") && columns.includes("end");
  const cells = hasTimes ? { utterance, action: "delete", start, end } : { utterance, action: `delete ${start} ${end}` };
  const quoted = (cell) => (cell.includes(separator) || cell.includes('"') ? `"${cell.replaceAll('"', '""')}"` : cell);
  const row = columns.map((column) => quoted(Object.hasOwn(cells, column) ? String(cells[column]) : "")).join(separator);
  if (file) return [`To leave it out, add this row to ${file}:`, element("code", {}, row)];
  const advice = "To leave it out, save these lines as corrections.tsv, and name that under corrections in the config:";
  return [advice, element("code", {}, `${columns.join(separator)}\n${row}`)];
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
  const corners = [...speaker.outline, ...data.outline].flat();
  const ranges = [0, 1].map((axis) => extent([...corners.map((point) => point[axis]), ...clouds.flatMap((each) => each[axis])], 0.08));
  const plot = new Plot("The mouth from the side", ...ranges, "x (mm, front to back)", "y (mm, upwards)", true);
  plot.line(speaker.roof, "#ddd", { "stroke-width": 4 });
  for (const stroke of speaker.outline) plot.line(stroke, GREY, { "stroke-width": 0.8 });
  for (const [xs, ys] of clouds) xs.forEach((x, token) => plot.dot(x, ys[token], { r: 1, fill: BLUE, opacity: 0.35 }));
  for (const stroke of data.outline) plot.line(stroke, BLUE, { "stroke-width": 1.4 });
  speaker.sensors.forEach((sensor) => {
    const [x, y] = [..."xy"].map((axis) => data.positions[names.indexOf(sensor + axis)]);
    const lowest = Math.min(y[0] - 2 * y[1], y[2] - 2 * y[3]);
    plot.text(sensor, plot.x(x[2]), plot.y(lowest) + 12, "middle", "#555");
  });
  return plot.figure("The mouth from the side: the tokens in blue over all speech in grey, with ellipses of two standard deviations.");
}

function courseFigure(data, channel) {
  const course = data.courses[chosen.dimension];
  if (!course) return null;
  const curves = course.names.map((_, column) => unpacked(course, column));
  const highest = extent([...curves.flat(), chosen.threshold])[1];
  const plot = new Plot("Divergence in time", extent(course.lags, 0), [0, highest], "ms from the midpoint", "Divergence");
  const own = course.names.find((name) => name === channel.name) ?? course.names.find((name) => name === channel.name.slice(0, -1));
  plot.line(plot.xRange.map((lag) => [lag, chosen.threshold]), VERMILION, { "stroke-dasharray": "4 3" });
  curves.forEach((values, column) => {
    const name = course.names[column];
    const look = name === own ? [BLUE, { "stroke-width": 2.5 }] : ["#bbb"];
    plot.line(course.lags.map((lag, index) => [lag, values[index]]), ...look);
    const peak = Math.max(...values.filter(Number.isFinite));
    const place = [plot.x(course.lags[values.indexOf(peak)]), Math.max(plot.y(peak) - 3, 10)];
    if (peak > chosen.threshold || (name === own && peak >= 0)) plot.text(name, ...place, "middle", name === own ? BLUE : "#555");
  });
  return plot.figure("When each articulator is active: its divergence from the grand distribution. The dashed line is the threshold.");
}

addEventListener("rolesshown", showPhone);
