// Putting the page together.

showTotals();
showFailures();
showOverview();
// Takes that were cut apart may use one name for different things, so each has its own table.
const oneTable = data.takes.length === 1 || data.shared;
find("#classes").hidden = !oneTable || !data.takes.some(({ segments }) => segments.length);
if (oneTable) find("#classes .panel").append(tableOf(data.takes));
for (const take of data.takes) take.article = find("#list").appendChild(articleOf(take, !oneTable));
startSearch();
startPlayer();
