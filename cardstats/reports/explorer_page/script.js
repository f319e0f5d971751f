// This looks up, draws and narrates what explorer.py worked out. It decides nothing.

const byId = (id) => document.getElementById(id);
const percent = (value) => `${value.toFixed(2)}%`;
const signed = (value) => (value > 0 ? `+${value}` : `${value}`.replace("-", "−"));
const capitalised = (words) => words[0].toUpperCase() + words.slice(1);
const listed = (names) => new Intl.ListFormat("en-GB").format(names);

const content = JSON.parse(byId("content").textContent);
const controls = byId("settings").elements;
let deal = 0;
let step = 0;

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

function describeSlider(id, words) {
  byId(`${id}-shown`).textContent = words;
  byId(id).setAttribute("aria-valuetext", words);
}

// The chosen table

function chosen() {
  const [players, best] = [controls.players.valueAsNumber, controls.best.checked];
  const play = best ? "best" : controls.threshold.value;
  const setting = content.settings[`${controls.rule.value}/${play}`];
  return { players, best, ...setting, ...setting.tables[players] };
}

function seatLabel(seat, players) {
  return seat < players - 1 ? `Seat ${seat}` : ["Dealer", "Pack"][seat - players + 1];
}

function seatName(seat, players) {
  return (seat < players - 1 ? "" : "the ") + seatLabel(seat, players).toLowerCase();
}

function writeAddress() {
  history.replaceState(null, "", `#${new URLSearchParams(new FormData(byId("settings")))}`);
}

// A control whose value is missing from the address, or is not one of its own, stays as it opens.
function readAddress() {
  const given = new URLSearchParams(location.hash.slice(1));
  const offered = {
    players: Object.keys(content.deals),
    rule: [...controls.rule.options].map((option) => option.value),
    threshold: ["0", ...Object.keys(content.cards)],
  };
  byId("settings").reset();
  for (const [name, values] of Object.entries(offered)) {
    if (values.includes(given.get(name))) controls[name].value = given.get(name);
  }
  controls.best.checked = given.get("best") === "on";
}

// Each seat's chance

function drawSettings({ players, best, houseRules, seatRules, keepsEqual }) {
  describeSlider("players", players);
  describeSlider("threshold", seatRules[0]);
  byId("same-for-all").hidden = best;
  byId("about-best").hidden = !best;
  byId("house-rules").textContent = houseRules.join(" ");
  const taken = "the one just taken from them";
  byId("handed").textContent = best
    ? "Each seat’s rule is under its bar, and is for the card that it was dealt. " +
      "A player who is handed a card passes it on, " +
      `unless it ${keepsEqual ? "beats or equals" : "beats"} ${taken}.`
    : `A player who is handed a card always keeps it if it beats ${taken}, since it is then safe.`;
}

function drawChances(table) {
  const { players, best, chances, fair, losersPerHand, worst, verdict, bySize, seatRules } = table;
  // The scale moves only in steps of five points, so that small changes show as changes of length.
  const full = 5 * Math.ceil(Math.max(...chances) / 5);
  const rows = chances.map((chance, seat) => {
    const track = element("div", "track");
    track.style.setProperty("--length", `${(100 * chance) / full}%`);
    track.style.setProperty("--fair", `${(100 * fair) / full}%`);
    const rule = best ? element("div", "seat-rule", capitalised(seatRules[seat])) : "";
    return element(
      "tr",
      worst.includes(seat) ? "worst" : "",
      element("th", "", seatLabel(seat, players)),
      element("td", "bar", track, rule),
      element("td", "chance", percent(chance)),
    );
  });
  byId("chances").replaceChildren(...rows);
  const why =
    losersPerHand > 1
      ? `That is more than 1 in ${players} because tied players all lose, ` +
        `so a hand has ${losersPerHand.toFixed(3)} losers on average.`
      : `That is 1 in ${players}, because every hand has one loser.`;
  byId("fair").textContent =
    `The dashed line is a fair rate, the average of the seats: ${percent(fair)}. ${why}`;
  byId("verdict").textContent = verdict;
  byId("by-size").textContent = bySize;
}

// A hand

// Tells the hand as the deal, each turn and the showdown. A step has the cards as they then lie,
// ending with the top of the pack, the places to mark, what happens and why.
function story(table) {
  const [moves, losers] = table.hands[deal];
  const cards = [...content.deals[table.players][deal]];
  const says = "each player is dealt one card. You can see them all, but they cannot.";
  const steps = [{ cards: [...cards], marked: [], says, reason: "" }];
  let lost = null;
  [...moves].forEach((move, seat) => {
    const [held, found] = cards.slice(seat);
    const turn = { seat, held, lost, found, keeps: move === "k", blocked: move === "b" };
    if (move === "s") cards.splice(seat, 2, found, held);
    lost = move === "s" ? found : null;
    steps.push({
      cards: [...cards],
      marked: turn.keeps ? [seat] : [seat, seat + 1],
      says: turnInWords(turn, table.players),
      reason: reasonFor(turn, table),
    });
  });
  return [...steps, { cards, marked: losers, ...showdown(cards, losers, table) }];
}

const said = (rank) => content.cards[rank].said;

function turnInWords({ seat, held, lost, found, keeps, blocked }, players) {
  const holds = lost ? `has been handed ${said(held)} for ${said(lost)}` : `holds ${said(held)}`;
  const [opening, next] = [`${seatName(seat, players)} ${holds}`, seatName(seat + 1, players)];
  if (keeps) return `${opening}, and keeps it.`;
  if (blocked) return `${opening}, and tries to swap with ${next}, but ${said(found)} blocks it.`;
  return `${opening}, and swaps it with ${next} for ${said(found)}.`;
}

function reasonFor({ seat, held, lost, keeps }, { players, best, seatRules }) {
  const whose = best ? capitalised(seatName(seat, players)) : "Everyone";
  if (!lost) return `${whose}’s rule: ${seatRules[seat]}.`;
  const compares = held === lost ? "only equals" : "is lower than";
  if (!keeps) return `It ${compares} the card taken, so the rule is to pass it on.`;
  const before = `${seatName(seat - 1, players)} now holds ${said(lost)}`;
  return `It is safe, as ${before}${held === lost ? " too, and would lose the tie" : ""}.`;
}

function showdown(cards, losers, { players, houseRules }) {
  const lowest = cards[losers[0]];
  const tied = [...Array(players).keys()].filter((seat) => cards[seat] === lowest);
  const names = (seats) => listed(seats.map((seat) => seatName(seat, players)));
  if (tied.length === 1) return { says: `${names(losers)} loses, with ${said(lowest)}.`, reason: "" };
  const result =
    losers.length < tied.length
      ? `but only ${names(losers)} loses`
      : `and ${tied.length === 2 ? "both" : "all"} lose`;
  const says = `${names(tied)} tie, with ${said(lowest)} each, ${result}.`;
  return { says, reason: houseRules[houseRules.length - 1] }; // The last is the rule for ties.
}

function drawHand() {
  const table = chosen();
  const steps = story(table);
  step = Math.max(0, Math.min(step, steps.length - 1));
  const { cards, marked, says, reason } = steps[step];
  const over = step === steps.length - 1;
  const places = cards.map((rank, place) => {
    const card = element("span", "card", content.cards[rank].face);
    const item = element("li", "", seatLabel(place, table.players), card);
    item.classList.toggle("pack", place === table.players);
    item.classList.toggle("marked", marked.includes(place));
    return item;
  });
  byId("cards").replaceChildren(...places);
  // What a phone cannot fit in one row it shows in two even ones, so the pack stays by the dealer.
  const columns = places.length > 7 ? Math.ceil(places.length / 2) : places.length;
  byId("cards").style.setProperty("--phone-columns", columns);
  byId("cards").classList.toggle("showdown", over);
  byId("step").textContent = capitalised(says);
  byId("reason").textContent = reason;
  byId("place").textContent = `Deal ${deal + 1} of ${table.hands.length}`;
  // A button that is really disabled would drop the keyboard's focus.
  byId("back").setAttribute("aria-disabled", step === 0);
  byId("next").setAttribute("aria-disabled", over);
}

function goToStep(wanted) {
  step = wanted;
  drawHand();
}

// The run

function drawRun() {
  const { looks, exact } = content.run;
  const seen = looks.slice(0, byId("hands").valueAsNumber + 1);
  const now = seen[seen.length - 1];
  describeSlider("hands", now.hands.toLocaleString("en"));
  byId("look-verdict").textContent = now.verdict;
  byId("look").textContent = now.says;
  byId("true-gap").textContent = `True gap ${signed(exact)}`;

  const { width, height } = byId("run").getBoundingClientRect();
  const [left, right, top, bottom] = [42, width - 18, 10, height - 26];
  const [first, last] = [looks[0].hands, looks[looks.length - 1].hands];
  const reach = 2.5 * Math.max(-now.low, now.high, Math.abs(exact));
  const x = (hands) => left + ((right - left) * Math.log(hands / first)) / Math.log(last / first);
  const y = (points) => top + ((bottom - top) * (reach - points)) / (2 * reach);
  const path = (some, name) => some.map((look) => `${x(look.hands)},${y(look[name])}`).join(" ");
  const level = (points, kind) =>
    shape("line", { class: kind, x1: left, x2: right, y1: y(points), y2: y(points) });

  const decade = 10 ** Math.floor(Math.log10(reach));
  const tick = Number(([5, 2, 1].find((each) => each * decade <= reach) * decade).toPrecision(1));
  const levels = [-tick, 0, tick].flatMap((points) => [
    level(points, points ? "grid" : "zero"),
    shape("text", { x: left - 6, y: y(points), "text-anchor": "end" }, signed(points)),
  ]);
  const lengths = looks
    .filter(({ hands }) => /^10+$/.test(hands))
    .map(({ hands }) => {
      const words = hands.toLocaleString("en", { notation: "compact" });
      return shape("text", { x: x(hands), y: height - 10, "text-anchor": "middle" }, words);
    });
  const frame = { x: left, y: top, width: Math.max(0, right - left), height: bottom - top };
  const band = `${path(seen, "high")} ${path([...seen].reverse(), "low")}`;
  byId("run").replaceChildren(
    shape("clipPath", { id: "frame" }, shape("rect", frame)),
    shape("polygon", { class: "band", points: band, "clip-path": "url(#frame)" }),
    ...levels,
    ...lengths,
    level(exact, "exact"),
    shape("polyline", { class: "gap", points: path(seen, "gap"), "clip-path": "url(#frame)" }),
    shape("polyline", { class: "gap", points: `${path([now], "low")} ${path([now], "high")}` }),
    shape("circle", { cx: x(now.hands), cy: y(now.gap), r: 4 }),
  );
}

// Starting

function drawTable() {
  drawSettings(chosen());
  drawChances(chosen());
  goToStep(0);
}

byId("settings").addEventListener("input", drawTable);
byId("settings").addEventListener("change", writeAddress);
addEventListener("hashchange", () => {
  readAddress();
  drawTable();
});
byId("back").addEventListener("click", () => goToStep(step - 1));
byId("next").addEventListener("click", () => goToStep(step + 1));
byId("deal").addEventListener("click", () => {
  deal = (deal + 1) % chosen().hands.length;
  goToStep(0);
});
byId("hands").addEventListener("input", drawRun);

readAddress();
drawTable();
new ResizeObserver(drawRun).observe(byId("run"));
// These come last, so that a browser that fails at anything above still shows the message.
byId("interactive").hidden = false;
byId("unsupported").hidden = true;
