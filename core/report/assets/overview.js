// What a lead should look at first: the totals, the files that failed, doubtful cuts and repairs.

const MOST_LISTED_CUTS = 12; // of one take. Next Doubtful reaches the others.

function showTotals() {
  const totals = {
    [data.takes.length === 1 ? "take" : "takes"]: data.takes.length,
    "of motion": duration(sum(data.takes, (take) => take.frames / take.fps)),
    actions: sum(data.takes, (take) => take.actions.length),
    moves: sum(data.takes, (take) => take.moves.length),
    ...(data.failures.length && { failed: data.failures.length }),
  };
  for (const [name, value] of Object.entries(totals)) {
    find("#totals").append(make("div", "", make("dt", "", name), make("dd", "", value.toLocaleString("en"))));
  }
}

function showFailures() {
  find("#failures").hidden = !data.failures.length;
  for (const [file, cause] of data.failures) {
    find("#failures ul").append(make("li", "", make("b", "", file), cause));
  }
}

function showOverview() {
  if (!data.takes.length) return;
  const takes = data.takes.filter(({ doubtful, notes }) => doubtful.length || notes.length);
  const noted = takes.filter(({ notes }) => notes.length);
  find("#overview").hidden = false;
  find("#overview .hint").textContent = [
    `${counted(doubtfulCuts.length, "doubtful cut")} between ${data.takes[0].level},`,
    `and ${counted(noted.length, "take")} with repairs or notes.`,
    doubtfulCuts.length ? "Each cut shows its time and confidence: choose one to play across it." : "",
  ].join(" ");
  const list = find("#overview ul");
  list.hidden = !takes.length;
  for (const take of takes.sort((a, b) => b.doubtful.length - a.doubtful.length)) list.append(overviewOf(take));
  oneTabStop(list).tabIndex = -1;
}

function overviewOf(take) {
  const worst = take.doubtful.toSorted((a, b) => a.confidence - b.confidence).slice(0, MOST_LISTED_CUTS);
  const cuts = worst.sort((a, b) => a.start - b.start).map((segment) => {
    const chip = button("control", () => play(segment, true), clock(segment.start / take.fps), make("small", "", percent(segment.confidence)));
    chip.title = `${neighbour(segment, -1).label} to ${segment.label}, at frame ${segment.start}`;
    return chip;
  });
  const others = take.doubtful.length - worst.length;
  const more = others ? [make("small", "", `and ${others.toLocaleString("en")} more`)] : [];
  const notes = take.notes.map((note) => make("p", "note", note));
  return make("li", "", button("", () => revealTake(take), take.name), make("div", "", cuts, more, notes));
}
