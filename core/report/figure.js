// The card that shows a segment, with its stick figure playing at the speed of capture.

const card = find("#card");
const canvas = card.querySelector("canvas");
let animation = 0;

function showCard(take, segment, x, y) {
  const clip = take.figure && clipOf(take, segment);
  const { start, end, label, confidence } = segment;
  card.querySelector("strong").replaceChildren(swatch(label), label);
  card.querySelector("p").textContent = [
    take.name,
    `Frames ${start} to ${end - 1}, ${duration((end - start) / take.fps)}`,
    start > take.start && `Confidence in its cut: ${Math.round(100 * confidence)}%`,
    clip?.borrowed && "The figure is an example of this class.",
  ].filter(Boolean).join("\n");
  canvas.hidden = !clip;
  card.hidden = false;
  placeCard(x, y);
  cancelAnimationFrame(animation);
  if (clip) play(take, clip, colours.get(label)[0]);
}

function placeCard(x, y) {
  const { offsetWidth: width, offsetHeight: height } = card;
  card.style.left = `${Math.max(8, Math.min(x - width / 2, innerWidth - width - 24))}px`;
  card.style.top = `${Math.max(8, y + height + 32 < innerHeight ? y + 24 : y - height - 24)}px`;
}

function hideCard() {
  card.hidden = true;
  cancelAnimationFrame(animation);
}

// A large report keeps only some poses, so a segment may borrow those of another in its class.
function clipOf(take, segment) {
  const own = posesOf(take.figure, segment);
  const others = [...take.actions, ...take.moves].filter(({ label }) => label === segment.label);
  if (own?.whole) return own;
  const clips = others.map((other) => posesOf(take.figure, other)).filter(Boolean);
  const longest = clips.reduce((best, clip) => (clip.count > (best?.count ?? 0) ? clip : best), null);
  return longest && { ...longest, borrowed: true };
}

function posesOf({ spans, step }, { start, end }) {
  let [before, best] = [0, null];
  for (const [first, count] of spans) {
    const from = Math.max(start / step, first);
    const to = Math.min(end / step, first + count - 1);
    if (to - from > (best?.count ?? 0)) {
      best = { first: before + from - first, count: to - from, whole: to - from >= (end - start) / step - 1 };
    }
    before += count;
  }
  return best;
}

function play(take, clip, colour) {
  const { figure } = take;
  figure.bytes ??= bytes(figure.poses);
  const began = performance.now();
  const frame = () => {
    const played = (((performance.now() - began) / 1000) * take.fps) / figure.step;
    drawPose(figure, clip.first + (played % clip.count), colour);
    animation = requestAnimationFrame(frame);
  };
  frame();
}

function drawPose({ bytes: poses, parents, far, head }, at, colour) {
  const width = 2 * parents.length;
  const value = (index) => {
    const here = Math.floor(at) * width + index;
    return poses[here] + (at % 1) * ((poses[here + width] ?? poses[here]) - poses[here]);
  };
  const point = (joint) => [value(2 * joint), value(2 * joint + 1)];
  const pen = canvas.getContext("2d");
  pen.reset();
  pen.setTransform(1.6, 0, 0, -1.6, 15, 420);
  pen.fillStyle = "#8882";
  pen.ellipse(128, 2, 62, 8, 0, 0, 2 * Math.PI);
  pen.fill();
  pen.lineCap = "round";
  pen.lineWidth = 6;
  for (const behind of [true, false]) {
    pen.beginPath();
    parents.forEach((parent, joint) => {
      if (parent < 0 || far[joint] !== behind) return;
      pen.moveTo(...point(parent));
      pen.lineTo(...point(joint));
    });
    pen.strokeStyle = colour;
    pen.globalAlpha = behind ? 0.45 : 1;
    pen.stroke();
  }
  if (head === null) return;
  pen.beginPath();
  pen.arc(...point(head), 10, 0, 2 * Math.PI);
  pen.fillStyle = colour;
  pen.fill();
}
