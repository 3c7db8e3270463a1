// The seed lottery. LOTTERY holds the runs and the statistics, computed by tools/building/lottery.py.
document.addEventListener("DOMContentLoaded", () => {
  const byId = (id) => document.getElementById(id);
  const fixed = (value) => value.toFixed(3);
  const drawn = [];
  let held = 0;

  function colours() {
    const dark = document.documentElement.dataset.theme === "dark";
    return dark
      ? { blue: "#56B4E9", orange: "#E69F00", ink: "#CED6DD", grid: "#39414A" }
      : { blue: "#0072B2", orange: "#D55E00", ink: "#222832", grid: "#E3E6EA" };
  }

  function chart(id, traces, xaxis, yaxis, shapes = []) {
    const { ink, grid } = colours();
    const axis = (options) => ({ gridcolor: grid, zerolinecolor: ink, automargin: true, ...options });
    const layout = {
      height: 300,
      margin: { l: 10, r: 10, t: 10, b: 10 },
      paper_bgcolor: "rgba(0,0,0,0)",
      plot_bgcolor: "rgba(0,0,0,0)",
      font: { color: ink, size: 13 },
      legend: { orientation: "h", x: 0, y: 1, yanchor: "bottom" },
      bargap: 0.06,
      xaxis: axis(xaxis),
      yaxis: axis(yaxis),
      shapes,
    };
    Plotly.react(id, traces, layout, { staticPlot: true, responsive: true });
  }

  function showDraws() {
    const { blue, orange } = colours();
    const lines = drawn.map((score, k) => ({
      type: "line", x0: score, x1: score, y0: 0, y1: 1, yref: "paper",
      line: { color: orange, width: k === drawn.length - 1 ? 4 : 1 },
    }));
    const pile = { type: "histogram", x: LOTTERY.scores, nbinsx: 40, marker: { color: blue } };
    chart("draw-chart", [pile], { title: { text: "balanced accuracy" } }, { title: { text: "runs" } }, lines);
  }

  function drawSeed() {
    const seed = Math.floor(Math.random() * LOTTERY.scores.length);
    const score = LOTTERY.scores[seed];
    const beaten = LOTTERY.scores.filter((other) => other < score).length;
    drawn.push(score);
    const range = ` Your draws run from ${fixed(Math.min(...drawn))} to ${fixed(Math.max(...drawn))}.`;
    byId("draw-result").textContent =
      `Seed ${seed} scores ${fixed(score)} and beats ${beaten} other runs.${drawn.length > 1 ? range : ""}`;
    showDraws();
  }

  function showBest() {
    const { blue, orange } = colours();
    const step = Number(byId("tries").value);
    const [apparent, real] = LOTTERY.leads[step];
    byId("tries").setAttribute("aria-valuetext", LOTTERY.tries[step]);
    byId("best-result").textContent = step === 0
      ? "With one seed there is nothing to choose. Slide to try more."
      : `The best of ${LOTTERY.tries[step]} seems to lead by ${fixed(apparent)}. ` +
        `On fresh rows it leads by ${fixed(real)}.`;
    const curve = (which, name, color, dash) => ({
      name, mode: "lines+markers", line: { color, dash },
      x: LOTTERY.tries.slice(0, step + 1),
      y: LOTTERY.leads.slice(0, step + 1).map((pair) => pair[which]),
    });
    chart(
      "best-chart",
      [curve(0, "on the rows that picked it", blue, "solid"), curve(1, "on fresh rows", orange, "dash")],
      { title: { text: "seeds tried" }, type: "log", range: [-0.1, 3.15], dtick: 1 },
      { title: { text: "lead over the average run" }, range: [-0.003, LOTTERY.leads.at(-1)[0] * 1.08] },
    );
  }

  function showContests() {
    const { blue, orange, ink, grid } = colours();
    const seeds = byId("seeds-each").value;
    const all = LOTTERY.contests[seeds];
    held = Math.min(held, all.length);
    const outcomes = all.slice(0, held).map(([lead, decisive], k) => ({ lead, decisive, k: k + 1 }));
    const wins = ({ lead }) => Math.abs(lead) >= LOTTERY.winningLead;
    const decisive = outcomes.filter((outcome) => outcome.decisive).length;
    byId("contest-result").textContent = held === 0
      ? "No contests yet. A mark outside the shaded band is a false winner."
      : `${outcomes.filter(wins).length} of ${held} contests had a false winner. ` +
        (seeds === "1" ? "One run each gives no interval." : `Judged by the interval, ${decisive} did.`) +
        (held === all.length ? " That is all of them." : "");
    const marks = (chosen, name, color, symbol, size = 7) => ({
      name, mode: "markers", marker: { color, symbol, size }, showlegend: true,
      x: chosen.map(({ k }) => k), y: chosen.map(({ lead }) => lead),
    });
    const band = {
      type: "rect", xref: "paper", x0: 0, x1: 1, y0: -LOTTERY.winningLead, y1: LOTTERY.winningLead,
      fillcolor: grid, line: { width: 0 }, layer: "below",
    };
    const reach = 1.05 * Math.max(...LOTTERY.contests[1].map(([lead]) => Math.abs(lead)));
    chart(
      "contest-chart",
      [
        marks(outcomes.filter(wins), "false winner", orange, "x"),
        marks(outcomes.filter((outcome) => !wins(outcome)), "no winner", blue, "circle"),
        marks(outcomes.filter((outcome) => outcome.decisive), "winner by the interval", ink, "circle-open", 15),
      ],
      { title: { text: "contest" }, range: [0, Math.max(held, 20) + 1], zeroline: false },
      { title: { text: "new idea − baseline" }, range: [-reach, reach] },
      [band],
    );
  }

  function showAll() {
    showDraws();
    showBest();
    showContests();
  }

  byId("tries").max = LOTTERY.tries.length - 1;
  for (const seeds of Object.keys(LOTTERY.contests)) byId("seeds-each").add(new Option(seeds));
  byId("draw").onclick = drawSeed;
  byId("tries").oninput = showBest;
  byId("seeds-each").onchange = showContests;
  byId("contest").onclick = () => { held += 1; showContests(); };
  byId("contests").onclick = () => { held += 50; showContests(); };
  if (!window.Plotly) return; // the static figure stays
  byId("lottery-fallback").hidden = true;
  for (const panel of document.querySelectorAll(".lottery")) panel.hidden = false;
  new MutationObserver(showAll).observe(document.documentElement, { attributeFilter: ["data-theme"] });
  // After Back, a browser restores the slider and the menu late, and fires no event for them.
  addEventListener("pageshow", () => setTimeout(showAll));
  showAll();
});
