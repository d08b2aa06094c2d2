// Small pieces of the page. Names reach it as text nodes only, never as markup.
"use strict";

const data = JSON.parse(document.getElementById("data").textContent);
const colours = new Map(data.colours.map(([label, ...pair]) => [label, pair]));
const find = (selector) => document.querySelector(selector);

function make(tag, className, ...children) {
  const node = Object.assign(document.createElement(tag), { className });
  for (const child of children.flat()) node.append(child);
  return node;
}

function paint(node, label) {
  const [colour, ink] = colours.get(label);
  node.style.setProperty("--colour", colour);
  node.style.setProperty("--on-colour", ink);
  return node;
}

const swatch = (label) => paint(make("span", "swatch"), label);
const bytes = (base64) => Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
const counted = (count, one, many = `${one}s`) =>
  `${count.toLocaleString("en")} ${count === 1 ? one : many}`;

function duration(seconds) {
  const whole = Math.round(seconds);
  if (whole < 60) return `${+seconds.toFixed(1)} s`;
  if (whole < 3600) return `${Math.floor(whole / 60)} min ${whole % 60} s`;
  return `${Math.floor(whole / 3600)} h ${Math.floor((whole % 3600) / 60)} min`;
}

// Fill a node only when it comes near the screen, so that a thousand takes open at once.
const fillers = new WeakMap();
const watcher = new IntersectionObserver(
  (changes) => {
    for (const { target } of changes.filter((change) => change.isIntersecting)) {
      watcher.unobserve(target);
      fillers.get(target)();
    }
  },
  { rootMargin: "600px" },
);

function whenNear(node, fill) {
  fillers.set(node, fill);
  watcher.observe(node);
  return node;
}

function shape(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  for (const child of children.flat()) node.append(child);
  return node;
}

const chart = (left, width, ...shapes) =>
  shape("svg", { viewBox: `${left} 0 ${width} 255`, preserveAspectRatio: "none" }, ...shapes);
const pointsOf = (line, start = 0, step = 1) =>
  Array.from(bytes(line), (value, index) => `${start + index * step},${255 - value}`);

function bandsOf(band) {
  const figures = band.lines.map((lines, channel) => {
    const [low, mean, high] = lines.map((line) => pointsOf(line));
    const area = shape("polygon", { points: [...low, ...high.reverse()].join(" ") });
    const plot = chart(0, mean.length - 1, area, shape("polyline", { points: mean.join(" ") }));
    return make("figure", "", plot, make("figcaption", "", band.channels[channel]));
  });
  return [...figures, make("small", "", duration(band.seconds))];
}

function curveOf(take, curve) {
  const cuts = take[take.level].slice(1).map(({ start }) =>
    shape("polyline", { class: "cut", points: `${start},0 ${start},255` }),
  );
  const inks = curve.lines.length > 1 ? ["#0072b2", "#e69f00", "#009e73"] : ["var(--ink)"];
  const lines = curve.lines.map((line, index) =>
    shape("polyline", {
      points: pointsOf(line, curve.start, curve.step).join(" "),
      style: `--colour: ${inks[index]}`,
    }),
  );
  return chart(take.start, take.frames, cuts, lines);
}

function rulerOf(take) {
  const [from, length] = [take.start / take.fps, take.frames / take.fps];
  const steps = [1, 2, 5, 10, 30, 60, 120, 300, 600, 1800, 3600];
  const most = Math.min(12, innerWidth / 90);
  const step = steps.find((seconds) => length / seconds <= most) ?? length / 10;
  const ruler = make("div", "ruler");
  for (let at = Math.ceil(from / step) * step; at < from + 0.97 * length; at += step) {
    const text = `${Math.floor(at / 60)}:${String(Math.floor(at % 60)).padStart(2, "0")}`;
    ruler.appendChild(make("small", "", text)).style.left = `${(100 * (at - from)) / length}%`;
  }
  return ruler;
}
