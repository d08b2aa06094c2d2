// The table of classes, for one take or for all that share their classes.

function classesOf(takes) {
  const groups = Map.groupBy(takes.flatMap(({ segments }) => segments), ({ label }) => label);
  const classes = [...groups].map(([label, segments]) => {
    const [actions, moves] = LEVELS.map((name) => segments.filter(({ level }) => level === name));
    const within = [...new Set(segments.map(({ take }) => take))];
    const withBand = within.filter(({ bands }) => Object.hasOwn(bands, label));
    return {
      label,
      counts: [within.length, actions.length, moves.length],
      seconds: sum(actions, secondsOf) || sum(moves, secondsOf),
      example: best(segments, secondsOf),
      bandTake: best(withBand, ({ bands }) => bands[label].moves),
    };
  });
  return classes.sort((a, b) => b.seconds - a.seconds);
}

function tableOf(takes) {
  const classes = classesOf(takes);
  const forThese = (counts) => counts.slice(takes.length > 1 ? 0 : 1);
  const heads = ["Class", ...forThese(["Takes", "Actions", "Moves"]), "Time", "One move: Gaussian process mean and 95% band"];
  const rows = classes.map(({ label, counts, seconds, example, bandTake }) => {
    const choose = () => {
      search(find("#search").value === exactly(label) ? "" : exactly(label));
      play(example);
    };
    const share = make("span", "share");
    share.style.setProperty("--share", `${(100 * seconds) / classes[0].seconds}%`);
    const cells = [
      button("", choose, swatch(label), label),
      ...forThese(counts).map((count) => (count ? count.toLocaleString("en") : "")),
      [duration(seconds), share],
      bandTake ? lazyBands(bandTake, label) : "",
    ];
    return paint(make("tr", "", cells.map((cell) => make("td", "", cell))), label);
  });
  const head = make("tr", "", heads.map((text) => make("th", "", text)));
  return oneTabStop(make("table", "", make("thead", "", head), make("tbody", "", rows)));
}

function lazyBands(take, label) {
  const [band, node] = [take.bands[label], make("div", "bands")];
  node.title = `Learned from ${counted(band.moves, "move")} in ${take.name}`;
  return whenNear(node, () => node.append(...bandsOf(band)));
}
