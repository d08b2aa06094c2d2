// The plots: a class's Gaussian process, the TS-WMCS curves with their key, and the ruler.

// The curves are all in the colour of text, so that none is taken for a class.
const DASHES = ["none", "7 3", "1.5 3"];
const CURVES = {
  warp: {
    names: ["Warp"],
    meaning: "The warp curve scores each frame as a place to cut: TS-WMCS cuts near its peaks.",
  },
  features: {
    names: ["Feature 1", "Feature 2", "Feature 3"],
    meaning: "The feature curves sum up the whole pose: where they bend, the motion changes.",
  },
};
const RULER_STEPS = [1, 2, 5, 10, 30, 60, 120, 300, 600, 1800, 3600]; // in seconds
const RULER_PIXELS = 64; // between ticks, at least

const chart = (left, width, ...shapes) =>
  shape("svg", { viewBox: `${left} 0 ${width} 255`, preserveAspectRatio: "none" }, ...shapes);
const pointsOf = (line, start = 0, step = 1) =>
  Array.from(bytes(line), (value, index) => `${start + index * step},${255 - value}`);
const curveLine = (name, index, points) =>
  shape("polyline", { class: `curve ${name}`, points, "stroke-dasharray": DASHES[index] });
const cutLine = (frame) => shape("polyline", { class: "cut", points: `${frame},0 ${frame},255` });

function bandsOf(band) {
  const figures = band.lines.map((lines, channel) => {
    const [low, mean, high] = lines.map((line) => pointsOf(line));
    const area = shape("polygon", { points: [...low, ...high.reverse()].join(" ") });
    const plot = chart(0, mean.length - 1, area, shape("polyline", { points: mean.join(" ") }));
    return make("figure", "", plot, make("figcaption", "", band.channels[channel]));
  });
  return [...figures, make("small", "", duration(band.seconds))];
}

function curveOf(take, name) {
  const { lines, start, step } = take.curves[name];
  const cuts = take[take.level].filter(({ atCut }) => atCut).map((after) => cutLine(after.start));
  const drawn = lines.map((line, index) => curveLine(name, index, pointsOf(line, start, step).join(" ")));
  return chart(take.start, take.frames, cuts, drawn);
}

function keyOf({ curves }) {
  const item = (line, name) => make("span", "", chart(0, 2, line), name);
  const items = Object.entries(curves).flatMap(([name, { lines }]) =>
    lines.map((_, index) => item(curveLine(name, index, "0,128 2,128"), CURVES[name].names[index])),
  );
  const meanings = Object.keys(curves).map((name) => CURVES[name].meaning);
  return make("div", "key", items, item(cutLine(1), "Cut"), make("p", "", meanings.join(" ")));
}

function rulerOf(take) {
  const [from, length] = [take.start / take.fps, take.frames / take.fps];
  const ruler = make("div", "ruler");
  const draw = () => {
    const least = (length * RULER_PIXELS) / ruler.clientWidth;
    const step = RULER_STEPS.find((seconds) => seconds >= least) ?? least;
    ruler.replaceChildren();
    for (let at = Math.ceil(from / step) * step; at < from + length - least / 2; at += step) {
      ruler.appendChild(make("small", "", clock(at))).style.left = `${(100 * (at - from)) / length}%`;
    }
  };
  new ResizeObserver(draw).observe(ruler);
  return ruler;
}
