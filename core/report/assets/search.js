// The search box. It keeps the takes that match by name or by class, and highlights the segments.

let matches = new Set();

const exactly = (label) => `"${label}"`;

// Text in quotes is the whole name of a class. Any other is a part of a class's or a take's name.
function search(text) {
  find("#search").value = text;
  const part = text.trim().toLowerCase();
  const holds = (name) => name.toLowerCase().includes(part);
  const fits = ({ label }) => exactly(label) === text.trim() || holds(label);
  matches = new Set(part ? data.takes.flatMap(({ segments }) => segments.filter(fits)) : []);
  for (const take of data.takes) {
    take.matched = take.segments.some((segment) => matches.has(segment));
    take.article.hidden = !take.matched && !holds(take.name);
    highlight(take);
  }
  find("#shown").value = summary();
  find("#next-match").hidden = !matches.size;
}

function summary() {
  const shown = shownTakes().length;
  const all = counted(data.takes.length, "take");
  const takes = shown < data.takes.length ? `${shown} of ${all}` : all;
  return matches.size ? `${counted(matches.size, "segment")} in ${takes}` : takes;
}

function highlight(take) {
  if (!take.timeline) return;
  for (const segment of take.segments) {
    segment.bar.classList.toggle("match", matches.has(segment));
    segment.bar.classList.toggle("dimmed", take.matched && !matches.has(segment));
  }
}

function playNextMatch(step) {
  if (!matches.size) return;
  play(following([...matches], player.segment, step));
  reveal(player.segment);
}

function startSearch() {
  const box = find("#search");
  box.oninput = () => {
    search(box.value);
    find("#takes").scrollIntoView();
  };
  box.onkeydown = ({ key, shiftKey }) => {
    if (key === "Enter") playNextMatch(shiftKey ? -1 : 1);
    if (key === "Escape") search("");
  };
  find("#next-match").onclick = () => playNextMatch(1);
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target === box || isShortcut(event)) return;
    event.preventDefault();
    box.focus({ preventScroll: true });
    box.select();
  });
  search(box.value); // a browser may bring back what was typed before a reload
}
