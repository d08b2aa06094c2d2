// A take's panel: a lane of segments for each level, with the playhead, and its curves and notes.

const FEW_TAKES = 3; // with more, each take's table of classes starts folded
const TAKES_A_SCREEN = 16; // at most
const playhead = make("div", "playhead");

const shownTakes = () => data.takes.filter(({ article }) => !article.hidden);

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
    article.append(timelineOf(take));
    if (Object.keys(take.curves).length) article.append(keyOf(take));
    article.append(...take.notes.map((note) => make("p", "note", note)));
    if (withClasses && take.segments.length) article.append(foldedClassesOf(take));
    highlight(take);
    if (player.segment?.take === take) markCurrent();
  });
}

function foldedClassesOf(take) {
  const count = new Set(take.segments.map(({ label }) => label)).size;
  const details = make("details", "", make("summary", "", counted(count, "class", "classes")));
  details.addEventListener("toggle", () => details.append(tableOf([take])), { once: true });
  details.open = data.takes.length <= FEW_TAKES;
  return details;
}

function timelineOf(take) {
  take.lanes = Object.fromEntries(LEVELS.map((level) => [level, laneOf(take, level)]));
  const curves = Object.keys(take.curves).map((name) => [name, curveOf(take, name)]);
  const rows = [...Object.entries(take.lanes), ...curves, ["", rulerOf(take)]];
  take.timeline = make("div", "timeline", rows.flatMap(([name, row]) => [make("small", "", name), row]));
  take.timeline.style.setProperty("--moves", take.moves.length);
  return Object.assign(make("div", "scroller", take.timeline), { tabIndex: -1 });
}

function laneOf(take, level) {
  const segments = take[level];
  if (!segments.length) return make("div", "lane", make("small", "", "Every frame is excluded."));
  for (const segment of segments) {
    const title = `${segment.label}, frames ${segment.start} to ${segment.end - 1}`;
    segment.bar = Object.assign(barOf(segment, take.start, take.end), { title, role: "option" });
  }
  const lane = make("div", `lane ${level}`, segments.map(({ bar }) => bar));
  Object.assign(lane, { tabIndex: 0, role: "listbox", ariaOrientation: "horizontal", ariaLabel: `${take.name}: ${level}` });
  // By place and not by target, so that a tap on the line between two bars plays one of them.
  lane.onclick = ({ clientX }) => {
    const box = lane.getBoundingClientRect();
    const frame = take.start + (take.frames * (clientX - box.left)) / box.width;
    play(segments.find(({ start, end }) => start <= frame && frame < end));
  };
  lane.onkeydown = (event) => {
    const target = !isShortcut(event) && segmentForKey(event.key, take, level);
    if (!target) return;
    event.preventDefault();
    play(target, player.across && event.key !== "Enter");
    reveal(player.segment);
    player.segment.take.lanes[player.segment.level].focus({ preventScroll: true });
  };
  return lane;
}

// Where a key leads in a lane. In one that is not playing yet, the arrows start at its beginning.
function segmentForKey(key, take, level) {
  const segments = take[level];
  const current = segments.includes(player.segment) ? player.segment : null;
  const sideways = (step) => (current ? (neighbour(current, step) ?? current) : segments[0]);
  const upOrDown = (step) => {
    const shown = shownTakes().filter((other) => other.segments.length);
    const lanes = shown.flatMap((other) => LEVELS.map((name) => other[name]));
    const lane = lanes[lanes.indexOf(segments) + step] ?? segments;
    return lane.findLast((other) => other.take === take && other.start <= current?.start) ?? lane[0];
  };
  const targets = {
    ArrowLeft: () => sideways(-1),
    ArrowRight: () => sideways(1),
    ArrowUp: () => upOrDown(-1),
    ArrowDown: () => upOrDown(1),
    Enter: () => sideways(0),
    Home: () => segments[0],
    End: () => segments.at(-1),
  };
  return targets[key]?.();
}

// Scroll to a segment, giving up a search that hides its take.
function reveal(segment) {
  revealTake(segment.take);
  segment.bar.scrollIntoView({ block: "nearest", inline: "nearest" });
}

function revealTake({ article }) {
  if (article.hidden) search("");
  // The takes above it grow when they are filled in, which would push it off the screen again.
  const shown = shownTakes().map((take) => take.article);
  shown.slice(0, shown.indexOf(article) + 1).slice(-TAKES_A_SCREEN).forEach(fillNow);
  article.scrollIntoView({ block: "nearest" });
}

// Outline the player's segment and put the playhead in its take, once that take is drawn.
function markCurrent() {
  const { take, level, bar } = player.segment;
  find("#current")?.parentNode.removeAttribute("aria-activedescendant");
  find("#current")?.removeAttribute("id");
  playhead.remove();
  if (!bar) return;
  bar.id = "current";
  take.lanes[level].setAttribute("aria-activedescendant", bar.id);
  take.timeline.append(playhead);
  movePlayhead();
}

function movePlayhead() {
  const { take } = player.segment;
  playhead.style.left = `${(100 * (player.frame - take.start)) / take.frames}%`;
}
