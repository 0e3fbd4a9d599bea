import "tracelane/viewer";

const viewer = document.querySelector("trace-lane");
const byId = (id) => document.getElementById(id);
const COLUMNS = ["self_ms", "calls", "name"];

/** Names come from the profile, so they go in as text, never as markup. */
function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

async function showOps(trace) {
  const { available, reason } = (await trace.tables()).find(({ name }) => name === "ops");
  if (!available) return byId("ops").replaceChildren(element("tr", element("td", reason)));
  const { columns, rows } = await trace.table("ops", { columns: COLUMNS, limit: 20 });
  const heading = ({ label, unit }) => element("th", unit === "ms" ? `${label} (ms)` : label);
  const cells = (row) => columns.map(({ id }) => element("td", row[id]?.toLocaleString() ?? ""));
  byId("ops").replaceChildren(
    element("tr", ...columns.map(heading)),
    ...rows.map((row) => element("tr", ...cells(row))),
  );
}

async function openRun({ name, files }) {
  for (const button of byId("runs").children) button.ariaCurrent = button.textContent === name;
  byId("ops").replaceChildren();
  const trace = await viewer.load(files, { title: name });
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
