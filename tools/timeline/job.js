// The top of the page: the command, the totals, the findings, and where a hung job's ranks are.

/** @param {Run} run */
function showJob({ report, job }) {
  document.title = `iotimes: ${shorten(report.command ?? report.run ?? "timeline", 60)}`;
  longText(byId("command"), report.command ?? (report.run === null ? "Output" : `Output of run ${report.run}`), 160);
  const started = calendar(startOf(job)).replace(/\.\d+/, "");
  byId("run").textContent = [
    "iotimes",
    started && `started ${started}`,
    report.command && report.run && `run ${report.run}`,
  ]
    .filter(Boolean)
    .join(" \u00b7 ");
  const others = [
    [report.unfinished_dumps, "unfinished"],
    [report.failed_dumps, "failed"],
  ];
  for (const [term, value] of [
    ["output time", duration(report.ms)],
    [
      job.whole_run ? "of the run" : "of first to last output",
      report.output_share && percent(report.ms, report.run_ms),
    ],
    ["written", size(report.bytes)],
    ["MB/s", report.mb_per_s && figure(report.mb_per_s)],
    [
      "dumps",
      figure(report.dumps) + others.map(([count, word]) => (count ? ` + ${figure(count)} ${word}` : "")).join(""),
    ],
    ["read", job.reads && `${size(report.read_bytes)} in ${duration(report.read_ms)}`],
    ["ranks traced", figure(report.traced_ranks) + (report.ranks ? ` of ${figure(report.ranks)}` : "")],
  ]) {
    if (!value) continue;
    const pair = element(byId("totals"), "div");
    element(pair, "dt", term);
    element(pair, "dd", value);
  }
  byId("filters").hidden = !job.filters;
  longText(element(byId("filters"), "code"), job.filters ?? "", 200);
  byId("headline").textContent = [
    ...job.headline.map((/** @type {{text: string}} */ row) => row.text),
    job.coverage,
  ].join(" ");
}

/** @param {Lead} lead @returns {string} */
function leadTitle(lead) {
  return lead.id + (lead.ms && !lead.hung ? `, ${duration(lead.ms)}` : "");
}

/** @param {View} view @param {Lead[]} leads */
function showFindings(view, leads) {
  const list = byId("findings");
  for (const lead of leads) {
    const card = element(list, "li", "", "panel finding"),
      head = element(card, "h2", leadTitle(lead));
    if (lead.note) element(card, "p", lead.note, "note");
    element(card, "p", lead.text);
    if (!view.lanes.length || !(lead.hung || lead.ranks || lead.phase || lead.item || lead.iteration)) continue;
    element(head, "button", "show in the lanes \u2193", "link");
    card.classList.add("leads");
    card.onclick = (event) => {
      if (event.target instanceof HTMLButtonElement || getSelection()?.isCollapsed) goToFinding(view, lead);
    };
  }
  if (!view.run.report.verdict) return;
  const card = element(list, "li", "", "panel");
  element(card, "h2", "Findings");
  element(card, "p", view.run.report.verdict);
}

/** @param {View} view @param {Lead} lead */
function goToFinding(view, lead) {
  const banner = byId("lead");
  banner.replaceChildren();
  element(banner, "strong", `${leadTitle(lead)}. `);
  banner.append(lead.hung && lead.note ? lead.note : `${lead.text} ${lead.note}`);
  follow(view, lead);
  goToLanes();
}

function goToLanes() {
  byId("lanes").focus({ preventScroll: true });
  byId("timeline").scrollIntoView({ block: "start" });
  byId("scroller").scrollIntoView({ block: "nearest" });
}

/** @param {Run} run */
function showStatus({ job }) {
  const panel = byId("status");
  panel.hidden = job.status === null;
  if (panel.hidden) return;
  element(
    panel,
    "p",
    job.status + (job.now === null ? "" : ` The page was made at ${calendar(job.now).replace(/\.\d+/, "")}.`),
  );
  const list = element(panel, "dl");
  fewOf(panel, job.groups, 6, (/** @type {{rank_list: string, ranks: number, odd: boolean, text: string}} */ group) => {
    const term = element(list, "dt", "", group.odd ? "odd" : "");
    longText(term, ranksText(group.rank_list), 40);
    term.append(group.ranks > 1 ? ` (${figure(group.ranks)})` : "", group.odd ? ", the odd one out" : "");
    element(list, "dd", group.text);
  });
  if (job.comparison) element(panel, "p", job.comparison);
}

/** The controls and the legend above the lanes. @param {View} view */
function showLaneBar({ run, lanes }) {
  byId("timeline").hidden = !lanes.length;
  byId("no-lanes").hidden = lanes.length > 0;
  const { ranks, traced_ranks: traced } = run.report;
  byId("untraced").textContent = [
    traced < ranks && `The lanes have the traces of ${figure(traced)} of the job's ${figure(ranks)} ranks.`,
    run.job.untraced,
  ]
    .filter(Boolean)
    .join(" ");
  const present = new Set(lanes.map((lane) => lane.open?.phase));
  PHASES.forEach((phase, k) => {
    if (!present.has(phase) && !run.phase.subarray(0, run.count).includes(k)) return;
    const entry = element(byId("legend"), "li");
    swatch(entry, phase);
    entry.append(phase);
  });
  if (lanes.some((lane) => lane.open)) {
    const entry = element(byId("legend"), "li");
    element(entry, "span", "", "swatch hatched");
    entry.append("still open");
  }
  byId("dumps").hidden = !run.dumps.length;
  const options = document.createDocumentFragment();
  run.dumps.forEach((dump, k) => options.append(new Option(dumpTitle(run, dump), String(k))));
  byId("iteration").append(options);
}
