// This looks up and draws what explorer.py worked out. It knows no rule of the game.

const byId = (id) => document.getElementById(id);
const percent = (value) => `${value.toFixed(2)}%`;
const signed = (value) => (value > 0 ? `+${value}` : `${value}`.replace("-", "−"));

async function unpack(text) {
  const bytes = Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
  const unzipped = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(unzipped).json();
}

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

const content = await unpack(byId("content").textContent);
let deal = 0;
let step = 0;

function table() {
  const play = byId("best").checked ? "best" : byId("threshold").value;
  return content.tables[`${byId("players").value}/${byId("rule").selectedIndex}/${play}`];
}

function drawChances() {
  const { seats, chances, fair, worst, verdict } = table();
  const best = byId("best").checked;
  byId("threshold").disabled = best;
  describeSlider("players", byId("players").value);
  describeSlider("threshold", best ? "when best" : content.thresholds[byId("threshold").value]);

  // The scale moves only in steps of five points, so that small changes show as changes of length.
  const full = 5 * Math.ceil(Math.max(...chances) / 5);
  const rows = chances.map((chance, seat) => {
    const track = element("td", "track");
    track.style.setProperty("--length", `${(100 * chance) / full}%`);
    track.style.setProperty("--fair", `${(100 * fair) / full}%`);
    const cells = [element("th", "", seats[seat]), track, element("td", "chance", percent(chance))];
    return element("tr", worst.includes(seat) ? "worst" : "", ...cells);
  });
  byId("chances").replaceChildren(...rows);
  byId("fair").textContent = `The dashed line is an equal share of the losses: ${percent(fair)}.`;
  byId("verdict").textContent = verdict;
}

function drawHand() {
  const { seats, hands } = table();
  const { cards, marked, says } = hands[deal][step];
  const over = step === hands[deal].length - 1;
  const places = cards.map((card, place) => {
    const item = element("li", "", seats[place] ?? "Pack", element("span", "card", card));
    item.classList.toggle("pack", place === seats.length);
    item.classList.toggle("marked", marked.includes(place));
    return item;
  });
  byId("cards").replaceChildren(...places);
  byId("cards").classList.toggle("showdown", over);
  byId("step").textContent = says;
  byId("place").textContent = `Deal ${deal + 1} of ${hands.length}`;
  // A button that is really disabled would drop the keyboard's focus.
  byId("back").setAttribute("aria-disabled", step === 0);
  byId("next").setAttribute("aria-disabled", over);
}

function moveBy(steps) {
  if (table().hands[deal][step + steps]) step += steps;
  drawHand();
}

function drawRun() {
  const { looks, exact } = content.run;
  const seen = looks.slice(0, byId("hands").valueAsNumber + 1);
  const now = seen.at(-1);
  describeSlider("hands", now.hands.toLocaleString("en"));
  byId("look-verdict").textContent = now.verdict;
  byId("look").textContent = now.says;

  const { width, height } = byId("run").getBoundingClientRect();
  const [left, right, top, bottom] = [42, width - 18, 10, height - 26];
  const [first, last] = [looks[0].hands, looks.at(-1).hands];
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
  const label = { class: "exact", x: left + 6, y: y(exact) + (exact > 0 ? -10 : 12) };
  byId("run").replaceChildren(
    shape("clipPath", { id: "frame" }, shape("rect", frame)),
    shape("polygon", { class: "band", points: band, "clip-path": "url(#frame)" }),
    ...levels,
    ...lengths,
    level(exact, "exact"),
    shape("polyline", { class: "gap", points: path(seen, "gap"), "clip-path": "url(#frame)" }),
    shape("polyline", { class: "gap", points: `${path([now], "low")} ${path([now], "high")}` }),
    shape("circle", { cx: x(now.hands), cy: y(now.gap), r: 4 }),
    shape("text", label, `True gap ${signed(exact)}`),
  );
}

byId("settings").addEventListener("input", () => {
  step = 0;
  drawChances();
  drawHand();
});
byId("back").addEventListener("click", () => moveBy(-1));
byId("next").addEventListener("click", () => moveBy(1));
byId("deal").addEventListener("click", () => {
  deal = (deal + 1) % table().hands.length;
  step = 0;
  drawHand();
});
byId("hands").addEventListener("input", drawRun);

document.querySelector("main").setAttribute("aria-busy", false);
drawChances();
drawHand();
new ResizeObserver(drawRun).observe(byId("run"));
