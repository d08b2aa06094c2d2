// Making elements. Names reach the page as text nodes only, never as markup.

const colours = new Map(data.colours.map(([label, ...pair]) => [label, pair]));
const find = (selector) => document.querySelector(selector);

function make(tag, className, ...children) {
  const node = Object.assign(document.createElement(tag), { className });
  for (const child of children.flat()) node.append(child);
  return node;
}

function shape(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  for (const child of children.flat()) node.append(child);
  return node;
}

const button = (className, onclick, ...children) =>
  Object.assign(make("button", className, ...children), { onclick });

// Give a node the colours of a class, or grey if there is none.
function paint(node, label) {
  const [colour, ink] = colours.get(label) ?? ["#888", "#000"];
  node.classList.add("painted");
  node.style.setProperty("--colour", colour);
  node.style.setProperty("--on-colour", ink);
  return node;
}

const swatch = (label) => paint(make("span", "swatch"), label);

// A segment as a bar, in a row that shows the frames from `first` up to `last`.
function barOf({ start, end, label, doubtful }, first, last) {
  const [from, to] = [Math.max(start, first), Math.min(end, last)];
  const share = (100 * (to - from)) / (last - first);
  const bar = paint(make("span", "segment", make("span", "", label)), label);
  bar.classList.toggle("doubtful", doubtful && start >= first);
  bar.style.left = `${(100 * (from - first)) / (last - first)}%`;
  bar.style.width = `max(${share}% - 1.5px, ${0.7 * share}%)`;
  return bar;
}

// Fill a node only when it comes near the screen, so that a thousand takes open at once.
const fillers = new WeakMap();
const watcher = new IntersectionObserver(
  (changes) => changes.forEach(({ target, isIntersecting }) => isIntersecting && fillNow(target)),
  { rootMargin: "600px" },
);

function whenNear(node, fill) {
  fillers.set(node, fill);
  watcher.observe(node);
  return node;
}

function fillNow(node) {
  const fill = fillers.get(node);
  fillers.delete(node);
  watcher.unobserve(node);
  fill?.();
}

// Make the buttons in a list one stop for Tab. The arrow keys, Home and End move between them.
function oneTabStop(list) {
  const buttons = [...list.querySelectorAll("button")];
  let stop = 0;
  buttons.forEach((one, index) => (one.tabIndex = index === stop ? 0 : -1));
  list.addEventListener("focusin", ({ target }) => {
    if (!buttons.includes(target)) return;
    buttons[stop].tabIndex = -1;
    stop = buttons.indexOf(target);
    target.tabIndex = 0;
  });
  list.onkeydown = (event) => {
    const steps = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };
    const index = { Home: 0, End: buttons.length - 1 }[event.key] ?? stop + steps[event.key];
    if (Number.isNaN(index) || isShortcut(event)) return;
    event.preventDefault();
    buttons[index]?.focus();
  };
  return list;
}

// Whether a key press is meant for the browser.
const isShortcut = ({ altKey, ctrlKey, metaKey }) => altKey || ctrlKey || metaKey;
