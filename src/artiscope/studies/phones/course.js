// When a phone's articulators are active, in words and as a plot.
function showActivity(view, course) {
  const shown = `[data-dimension="${chosen.dimension}"]`;
  const holder = view.querySelector(`${shown} .when`);
  if (!holder || !course) return;
  const rows = [...view.querySelectorAll(`${shown} .roles tbody tr`)];
  const meanings = new Map(rows.map(({ cells }) => [cells[0].textContent, cells[1].textContent]));
  const active = course.names.map((name, column) => ({ name, spans: activeSpans(course, column), peak: peakOf(course, column) }));
  const clauses = active
    .filter(({ spans }) => spans.length)
    .sort((one, other) => other.peak - one.peak)
    .map(({ name, spans }) => `the ${meanings.get(name)} (${name}) ${new Intl.ListFormat("en-GB").format(spans)}`);
  const text = clauses.length
    ? `Counted from the phone's midpoint, the threshold is passed by ${clauses.join("; by ")}.`
    : "No articulator passes the threshold at any time near the phone.";
  holder.replaceChildren(element("p", {}, element("b", {}, "When."), ` ${text}`));
}

function activeSpans(course, column) {
  const isAbove = unpacked(course.passed, column).map((count) => count > setup.stops.indexOf(chosen.threshold));
  const starts = course.lags.filter((_, index) => isAbove[index] && !isAbove[index - 1]);
  const ends = course.lags.filter((_, index) => isAbove[index] && !isAbove[index + 1]);
  const signed = (lag) => (lag < 0 ? lag : `+${lag}`);
  return starts.map((start, index) => `from ${signed(start)} to ${signed(ends[index])} ms`);
}

function peakOf(course, column) {
  return Math.max(...unpacked(course, column).filter(Number.isFinite));
}

function courseFigure(data, channel) {
  const course = data.courses[chosen.dimension];
  if (!course) return null;
  const curves = course.names.map((_, column) => unpacked(course, column));
  const highest = extent([...curves.flat(), chosen.threshold])[1];
  const plot = new Plot("Divergence in time", extent(course.lags, 0), [0, highest], "ms from the midpoint", "Divergence from all speech");
  const own = course.names.find((name) => name === channel.name) ?? course.names.find((name) => name === channel.name.slice(0, -1));
  plot.line(plot.xRange.map((lag) => [lag, chosen.threshold]), VERMILION, { "stroke-dasharray": "4 3" });
  curves.forEach((values, column) => {
    const name = course.names[column];
    const look = name === own ? [BLUE, { "stroke-width": 2.5 }] : ["#bbb"];
    plot.line(course.lags.map((lag, index) => [lag, values[index]]), ...look);
    const peak = peakOf(course, column);
    const place = [plot.x(course.lags[values.indexOf(peak)]), Math.max(plot.y(peak) - 3, 10)];
    if (peak > chosen.threshold || (name === own && peak >= 0)) plot.text(name, ...place, "middle", name === own ? BLUE : "#555");
  });
  return plot.figure(
    "When each articulator is active. The dashed line is the threshold. Here each is set against all speech. The table " +
      "below first allows for the phone's critical articulators, so its divergences can differ.",
  );
}
