// The player. It loops one segment, or the frames on both sides of the cut at which it starts.

const ICONS = { play: "M4 2.5v11L13.5 8z", pause: "M3.5 3h3v10h-3zm6 0h3v10h-3z" };
const doubtfulCuts = data.takes.flatMap(({ doubtful }) => doubtful);

// It shows the frames from `first` up to `last`. `frame` is fractional while it plays.
const player = { segment: null, across: false, first: 0, last: 0, frame: 0, poses: null, request: 0 };

function play(segment, across = false) {
  if (!segment) return;
  const { take, level, start, end, label } = segment;
  if (across && start === take.start) return play(neighbour(segment, 1), true);
  const reach = Math.ceil(data.cutSeconds * take.fps);
  const [first, last] = across ? [Math.max(start - reach, take.start), Math.min(start + reach, take.end)] : [start, end];
  const examples = across ? [] : take.segments.filter((other) => other.label === label);
  const visible = take[level].filter((other) => other.end > first && other.start < last);
  const poses = posesFor(take, first, last, examples);
  Object.assign(player, { segment, across, first, last, frame: first, poses, visible });
  describe();
  markCurrent();
  resume();
}

function describe() {
  const { segment, across, first, last, poses, visible } = player;
  const { take, start, end, label, confidence, atCut } = segment;
  const before = atCut ? [swatch(neighbour(segment, -1).label), neighbour(segment, -1).label] : ["Excluded"];
  find("#playing").replaceChildren(...(across ? [...before, " \u2192 "] : []), make("span", "", swatch(label), label));
  find("#in-take").textContent = take.name;
  find("#facts").textContent = [
    across ? `Cut at frame ${start}` : `Frames ${start} to ${end - 1}, ${duration(secondsOf(segment))}`,
    atCut && `Confidence in the cut: ${percent(confidence)}`,
    poses?.borrowed && "The figure is an example of this class.",
    !poses && (take.figure ? "This large report keeps no figure here." : "This take has no figure."),
  ].filter(Boolean).join("\n");
  find("#figure").classList.toggle("empty", !poses);
  find("#strip").replaceChildren(...visible.map((other) => barOf(other, first, last)));
  Object.assign(find("#frame"), { min: first, max: last - 1 });
  find("#across").ariaPressed = String(across);
}

function showFrame(frame) {
  const { segment, first, poses, visible } = player;
  player.frame = frame;
  find("#frame").value = Math.floor(frame);
  find("#frame-number").textContent = `Frame ${Math.floor(frame)}`;
  paint(find("#figure"), visible.find(({ start, end }) => start <= frame && frame < end)?.label);
  if (poses) drawFigure(segment.take.figure, poses, frame - first);
  movePlayhead();
}

function resume() {
  cancelAnimationFrame(player.request);
  const { first, last, segment } = player;
  const [began, ahead] = [performance.now(), player.frame - first];
  const tick = () => {
    const played = ((performance.now() - began) / 1000) * segment.take.fps;
    showFrame(first + ((ahead + played) % (last - first)));
    player.request = requestAnimationFrame(tick);
  };
  tick();
  labelPauseButton("Pause", ICONS.pause);
}

function pauseAt(frame) {
  cancelAnimationFrame(player.request);
  player.request = 0;
  showFrame(Math.max(player.first, Math.min(Math.floor(frame), player.last - 1)));
  labelPauseButton("Play", ICONS.play);
}

function labelPauseButton(name, icon) {
  Object.assign(find("#pause"), { title: `${name} (Space)`, ariaLabel: name });
  find("#pause path").setAttribute("d", icon);
}

// Each is a button's id, with what it does and its key.
const COMMANDS = {
  previous: [() => play(neighbour(player.segment, -1), player.across)],
  next: [() => play(neighbour(player.segment, 1), player.across)],
  pause: [() => (player.request ? pauseAt(player.frame) : resume()), " "],
  "step-back": [() => pauseAt(player.frame - 1), ","],
  "step-on": [() => pauseAt(player.frame + 1), "."],
  across: [() => play(player.segment, !player.across), "c"],
  "next-doubtful": [() => play(following(doubtfulCuts, player.segment), true), "d"],
  "in-take": [() => reveal(player.segment)],
};

function startPlayer() {
  const opening = data.takes.find((take) => take[take.level].length);
  if (!opening) return;
  find("#player").hidden = false;
  find("#next-doubtful").disabled = !doubtfulCuts.length;
  find("#frame").oninput = ({ target }) => pauseAt(target.valueAsNumber);
  for (const [id, [command]] of Object.entries(COMMANDS)) find(`#${id}`).onclick = command;
  addEventListener("keydown", (event) => {
    const [command] = Object.values(COMMANDS).find(([, key]) => key === event.key.toLowerCase()) ?? [];
    const taken = event.target.closest(event.key === " " ? "#search, button, summary" : "#search");
    if (!command || taken || isShortcut(event)) return;
    event.preventDefault();
    command();
  });
  play(opening[opening.level][0]);
  pauseAt(player.first);
}
