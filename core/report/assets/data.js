// The takes and their segments, and numbers in words.
"use strict";

const LEVELS = ["actions", "moves"];
const data = JSON.parse(document.getElementById("data").textContent);

for (const take of data.takes) {
  for (const level of LEVELS) {
    take[level] = take[level].map(([start, end, label, confidence], index, rows) => {
      const atCut = rows[index - 1]?.[1] === start; // not after excluded frames
      const doubtful = atCut && confidence < data.doubtful;
      return { take, level, index, start, end, label, confidence, atCut, doubtful };
    });
  }
  take.frames = take.end - take.start;
  take.segments = [...take.actions, ...take.moves];
  take.doubtful = take[take.level].filter(({ doubtful }) => doubtful);
}

const neighbour = ({ take, level, index }, step) => take[level][index + step];
const secondsOf = ({ take, start, end }) => (end - start) / take.fps;
const sum = (items, measure) => items.reduce((total, item) => total + measure(item), 0);
const best = (items, score) =>
  items.reduce((winner, item) => (score(item) > score(winner) ? item : winner), items[0]);

// The item after `current`, or with `step` -1 the one before, wrapping round.
function following(items, current, step = 1) {
  const index = items.indexOf(current);
  return items.at(index < 0 ? Math.min(step, 0) : (index + step) % items.length);
}

const bytes = (base64) => Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
const percent = (share) => `${Math.round(100 * share)}%`;
const counted = (count, one, many = `${one}s`) =>
  `${count.toLocaleString("en")} ${count === 1 ? one : many}`;
const clock = (seconds) =>
  `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;

function duration(seconds) {
  const whole = Math.round(seconds);
  if (whole < 60) return `${+seconds.toFixed(1)} s`;
  if (whole < 3600) return `${Math.floor(whole / 60)} min ${whole % 60} s`;
  return `${Math.floor(whole / 3600)} h ${Math.floor((whole % 3600) / 60)} min`;
}
