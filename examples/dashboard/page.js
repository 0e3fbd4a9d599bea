import "tracelane/viewer";

const viewer = document.querySelector("trace-lane");
const byId = (id) => document.getElementById(id);
const COLUMNS = ["total_self_time", "occurrences", "operation"];

/** Names come from the profile, so they go in as text, never as markup. */
function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

async function showOps(trace) {
  const tool = (await trace.tools()).find(({ name }) => name === "framework_op_stats");
  if (!tool.available)
    return byId("ops").replaceChildren(element("tr", element("td", tool.reason)));
  // The second table leaves out idle time.
  const [, { cols, rows }] = await trace.tool(tool.name);
  const shown = COLUMNS.map((wanted) => cols.findIndex(({ id }) => id === wanted));
  byId("ops").replaceChildren(
    element("tr", ...shown.map((i) => element("th", cols[i].label))),
    ...rows
      .slice(0, 20)
      .map(({ c }) => element("tr", ...shown.map((i) => element("td", c[i].v.toLocaleString())))),
  );
}

async function openRun({ name, urls }) {
  for (const button of byId("runs").children) button.ariaCurrent = button.textContent === name;
  byId("ops").replaceChildren();
  const trace = await viewer.load(urls, { title: name });
  if (!trace) return;
  await showOps(trace).catch((error) => {
    // Opening another run closes this one.
    if (error.code !== "closed") throw error;
  });
}

/** Lists the runs, and opens the one of that name, or else the newest. */
async function showRuns(wanted) {
  const runs = await (await fetch("/runs")).json();
  byId("runs").replaceChildren(
    ...runs.map((run) =>
      Object.assign(element("button", run.name), { onclick: () => openRun(run) }),
    ),
  );
  if (runs.length > 0) await openRun(runs.find(({ name }) => name === wanted) ?? runs[0]);
}

byId("capture").onclick = async () => {
  byId("capture").disabled = true;
  byId("status").textContent = "Capturing…";
  try {
    const response = await fetch("/capture", { method: "POST" });
    if (!response.ok) throw new Error(await response.text());
    const { run } = await response.json();
    byId("status").textContent = `Captured ${run}`;
    await showRuns(run);
  } catch (error) {
    byId("status").textContent = error.message;
  } finally {
    byId("capture").disabled = false;
  }
};

await showRuns();
