// The stick figure: which of a take's stored poses show a frame, and drawing one.

// The longest run of stored poses within these frames. `first` counts poses in the stored data.
function storedPoses({ spans, step }, start, end) {
  let before = 0;
  const runs = spans.map(([first, count]) => {
    const [from, to] = [Math.max(start / step, first), Math.min(end / step, first + count - 1)];
    const run = { first: before + from - first, count: to - from, whole: from === start / step && to >= end / step - 1 };
    before += count;
    return run;
  });
  return best(runs, ({ count }) => count);
}

// The poses to play for these frames, or null. A large report keeps only some poses, so it may
// borrow them from one of `examples`, the segments that could stand in.
function posesFor({ figure }, first, last, examples) {
  if (!figure) return null;
  const own = storedPoses(figure, first, last);
  if (own?.whole) return own;
  const others = examples.map(({ start, end }) => storedPoses(figure, start, end));
  const longest = best(others.filter((run) => run?.count > 0), ({ count }) => count);
  return longest ? { ...longest, borrowed: true } : null;
}

// Draw the pose that lies `frames` after the first of `poses`, from `posesFor`.
function drawFigure(figure, poses, frames) {
  const { parents, far, head, step } = figure;
  figure.bytes ??= bytes(figure.poses);
  const played = poses.borrowed ? (frames / step) % poses.count : frames / step;
  const at = poses.first + Math.max(0, Math.min(played, poses.count));
  const width = 2 * parents.length;
  const value = (index) => {
    const here = Math.floor(at) * width + index;
    const [now, next] = [figure.bytes[here], figure.bytes[here + width] ?? figure.bytes[here]];
    return now + (at % 1) * (next - now);
  };
  const point = (joint) => [value(2 * joint), 255 - value(2 * joint + 1)];
  const bones = (behind) =>
    parents.map((parent, joint) => (parent >= 0 && far[joint] === behind ? `M${point(parent)}L${point(joint)}` : "")).join("");
  const [, farSide, halo, nearSide, skull] = find("#figure").children;
  farSide.setAttribute("d", bones(true));
  for (const path of [halo, nearSide]) path.setAttribute("d", bones(false));
  skull.setAttribute("transform", head === null ? "scale(0)" : `translate(${point(head)})`);
}
