// A phone's tokens in time, and what is said of the one that the reader points at.
const CONTEXT_COLOURS = [BLUE, VERMILION, GREEN, "#E69F00", "#CC79A7", "#56B4E9"];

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
  const [gesture, landmarks, reasons] = data.landmarks.find(([name]) => channel.name.startsWith(name)) ?? data.landmarks[0] ?? [];
  const readout = element("p", { class: "pointed-token", "aria-live": "polite" }, "Point at a token to find it.");
  const label = element("rect", { y: plot.y(plot.yRange[1]), height: 220, fill: "#f0f0f0" });
  plot.svg.prepend(label);

  data.tokens.forEach(([recording, start, end, word], number) => {
    const own = all.slice(number * lags.length, (number + 1) * lags.length);
    const points = lags.map((lag, index) => [lag, own[index]]);
    const isOutlier = data.outliers.includes(number);
    const about = `${isOutlier ? "An outlier. " : ""}Recording ${recording}, ${start} to ${end} s${word ? `, in “${word}”` : ""}.`;
    const token = element("g", { class: "token", tabindex: 0, role: "img", "aria-label": about });
    const colour = colourOf(values[number]);
    plot.line(points, colour, { class: isOutlier ? "line outlier" : "line", opacity: 0.55 }, token);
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
      const timing = gesture ? ` ${landmarkSentences(speaker, landmarks[number], reasons[number])}` : "";
      readout.replaceChildren(`${about}${value}${timing} `, ...correctionOf(speaker.corrections, recording, start, end));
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
  const outliers = data.outliers.length ? " Dashed are those among the speaker's most outlying tokens." : "";
  const caption = `${data.drawn} tokens drawn at random, and in black the mean of all.${outliers}${marks}`;
  return plot.figure(caption, element("div", { class: "legend" }, ...(keys[1] ? entries : [])), readout);
}

function landmarkSentences(speaker, lags, reasons) {
  const found = speaker.landmarks.flatMap((name, index) => (lags[index] === null ? [] : `${name} ${lags[index]}`));
  const lacking = ["closing", "opening"].flatMap((half, index) => {
    const reason = reasons[index];
    return reason ? `Its ${half} is not measured: ${speaker.reasons[reason] ?? reason}.` : [];
  });
  return [...(found.length ? [`Landmarks, in ms: ${found.join(", ")}.`] : []), ...lacking].join(" ");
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
