// The page itself: totals, failures, the table of classes, and a timeline for each take.

const LEVELS = ["actions", "moves"];
const FEW_TAKES = 3; // with more, each take's table of classes starts folded
let chosen = null;

for (const take of data.takes) {
  for (const level of LEVELS) {
    take[level] = take[level].map(([start, end, label, confidence]) => ({ start, end, label, confidence }));
  }
  take.frames = take.end - take.start;
  take.labels = new Set([...take.actions, ...take.moves].map(({ label }) => label));
  take.words = [take.name, ...take.labels].join("\n").toLowerCase();
}

function classesOf(takes) {
  const classes = new Map();
  for (const take of takes) {
    for (const level of LEVELS) {
      for (const segment of take[level]) {
        const { label } = segment;
        const tally = () => ({ count: 0, seconds: 0 });
        const row = classes.get(label) ?? { label, takes: new Set(), actions: tally(), moves: tally(), example: [take, segment] };
        classes.set(label, row);
        row.takes.add(take);
        row[level].count += 1;
        row[level].seconds += (segment.end - segment.start) / take.fps;
        row.seconds = row.actions.seconds || row.moves.seconds;
        const band = Object.hasOwn(take.bands, label) && take.bands[label];
        if (band && band.moves > (row.band?.moves ?? 0)) row.band = { ...band, take: take.name };
      }
    }
  }
  return [...classes.values()].sort((a, b) => b.seconds - a.seconds);
}

function tableOf(takes) {
  const classes = classesOf(takes);
  const many = takes.length > 1;
  const heads = ["Class", many && "Takes", "Actions", "Moves", "Time", "One move: Gaussian process mean and 95% band"];
  const rows = classes.map((row) => {
    const button = make("button", "", swatch(row.label), row.label);
    button.onclick = () => choose(row.label === chosen ? null : row.label);
    button.onpointerenter = (event) => showCard(...row.example, event.x + 240, event.y);
    button.onpointerleave = hideCard;
    const share = make("span", "share");
    share.style.setProperty("--share", `${(100 * row.seconds) / classes[0].seconds}%`);
    const bands = make("div", "bands");
    if (row.band) {
      bands.title = `Learned from ${counted(row.band.moves, "move")} in ${row.band.take}`;
      whenNear(bands, () => bands.append(...bandsOf(row.band)));
    }
    const counts = [row.takes.size, row.actions.count, row.moves.count].slice(many ? 0 : 1);
    const cells = [button, ...counts.map((n) => (n ? n.toLocaleString("en") : "")), [duration(row.seconds), share], bands];
    return paint(make("tr", "", cells.map((cell) => make("td", "", cell))), row.label);
  });
  const head = make("tr", "", heads.filter(Boolean).map((text) => make("th", "", text)));
  return make("table", "", make("thead", "", head), make("tbody", "", rows));
}

function laneOf(take, level) {
  const segments = take[level];
  const nodes = segments.map(({ start, end, label, confidence }) => {
    const share = (100 * (end - start)) / take.frames;
    const node = paint(make("span", "segment", level === "actions" && share > 2.5 ? label : ""), label);
    node.dataset.label = label;
    node.classList.toggle("doubtful", start > take.start && confidence < data.doubtful);
    node.style.left = `${(100 * (start - take.start)) / take.frames}%`;
    node.style.width = `max(${share}% - 1.5px, ${0.7 * share}%)`;
    return node;
  });
  const lane = make("div", level, nodes);
  let current = -1;
  const visit = (index) => {
    nodes[current]?.classList.remove("current");
    current = index;
    if (index < 0) return hideCard();
    nodes[index].classList.add("current");
    const box = nodes[index].getBoundingClientRect();
    showCard(take, segments[index], box.x + box.width / 2, box.y + box.height / 2);
  };
  lane.tabIndex = 0;
  lane.ariaLabel = `${take.name}: ${level}`;
  lane.onpointerover = ({ target }) => target !== lane && visit(nodes.indexOf(target));
  lane.onfocus = () => visit(Math.max(current, 0));
  lane.onpointerleave = lane.onblur = () => visit(-1);
  lane.onkeydown = ({ key }) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
    if (nodes[current + step]) visit(current + step);
  };
  return lane;
}

function articleOf(take, withClasses) {
  const about = [
    duration(take.frames / take.fps),
    `${+take.fps.toFixed(2)} fps`,
    counted(take.actions.length, "action"),
    counted(take.moves.length, "move"),
    take.method,
  ];
  const title = make("div", "title", make("h3", "", take.name), make("span", "about", about.join(" \u00b7 ")));
  const article = make("article", "", title);
  return whenNear(article, () => {
    const lanes = [
      ...LEVELS.map((level) => [level, laneOf(take, level)]),
      ...Object.entries(take.curves).map(([name, curve]) => [name, curveOf(take, curve)]),
      ["", rulerOf(take)],
    ];
    article.append(
      ...lanes.map(([name, lane]) => make("div", "lane", make("small", "", name), lane)),
      ...take.notes.map((note) => make("p", "note", note)),
    );
    if (withClasses) {
      const details = make("details", "", make("summary", "", counted(take.labels.size, "class", "classes")));
      details.addEventListener("toggle", () => details.append(tableOf([take])), { once: true });
      details.open = data.takes.length <= FEW_TAKES;
      article.append(details);
    }
    dim(article);
  });
}

function dim(within) {
  for (const node of within.querySelectorAll(".segment")) {
    node.classList.toggle("dimmed", chosen !== null && node.dataset.label !== chosen);
  }
}

function choose(label) {
  chosen = label;
  find("#chosen").hidden = label === null;
  if (label !== null) find("#chosen").replaceChildren(swatch(label), label);
  dim(document);
  filter();
}

function filter() {
  const words = find("#search").value.trim().toLowerCase();
  const shown = data.takes.filter((take) => {
    take.article.hidden = !take.words.includes(words) || (chosen !== null && !take.labels.has(chosen));
    return !take.article.hidden;
  });
  const all = counted(data.takes.length, "take");
  find("#shown").value = shown.length < data.takes.length ? `${shown.length} of ${all}` : all;
}

function showTotals() {
  const sum = (measure) => data.takes.reduce((total, take) => total + measure(take), 0);
  const totals = {
    [data.takes.length === 1 ? "take" : "takes"]: data.takes.length,
    "of motion": duration(sum((take) => take.frames / take.fps)),
    actions: sum((take) => take.actions.length),
    moves: sum((take) => take.moves.length),
    ...(data.failures.length && { failed: data.failures.length }),
  };
  for (const [name, value] of Object.entries(totals)) {
    find("#totals").append(make("div", "", make("dt", "", name), make("dd", "", value.toLocaleString("en"))));
  }
}

showTotals();
find("#failures").hidden = !data.failures.length;
for (const [file, cause] of data.failures) {
  find("#failures ul").append(make("li", "", make("b", "", file), cause));
}
// Takes that were cut apart may use one name for different things, so each has its own table.
const oneTable = data.takes.length === 1 || (data.shared && data.takes.length > 0);
find("#classes").hidden = !oneTable;
if (oneTable) find("#classes .panel").append(tableOf(data.takes));
for (const take of data.takes) take.article = find("#list").appendChild(articleOf(take, !oneTable));
find("#search").oninput = filter;
find("#chosen").onclick = () => choose(null);
filter();
