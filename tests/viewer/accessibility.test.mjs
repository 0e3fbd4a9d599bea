import assert from "node:assert/strict";
import { test } from "node:test";
import axe from "axe-core";
import { sample, writeProfile } from "./support/traces.mjs";
import { useSite } from "./support/viewer-page.mjs";

const site = useSite();

async function assertAccessible({ page }, what) {
  const { violations } = await page.evaluate(() => window.axe.run({ resultTypes: ["violations"] }));
  const serious = violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .map(({ id, nodes }) => `${what}: ${id} at ${nodes[0].html} ${nodes[0].failureSummary}`);
  assert.deepEqual(serious, []);
}

for (const colorScheme of ["light", "dark"]) {
  test(`axe finds nothing serious on any page or dialog, in the ${colorScheme} theme`, async (t) => {
    const viewer = await site.visit(t, undefined, { colorScheme, reducedMotion: "reduce" });
    const { page } = viewer;
    const check = async (what, shown) => {
      await shown.first().waitFor();
      await assertAccessible(viewer, what);
    };
    await page.evaluate(axe.source);
    await viewer.element.evaluate((element) => element.setAttribute("capture-url", "capture/"));
    await check("welcome", page.getByText("Drop a profile here"));
    await viewer.pick(writeProfile("empty.json", ""));
    await check("error", page.getByRole("alert"));

    await viewer.pick(sample("jax-two-hosts", 0), sample("jax-two-hosts", 1));
    await viewer.clickLabel("barrier");
    await check("details", page.getByRole("definition"));
    await viewer.button("Durations").click();
    await check("durations", page.getByText("Slowest"));
    await page.keyboard.press("r");
    await check("statistics", page.getByRole("cell"));
    for (const name of [/^Notes/, "Export", "Capture", "Keys and mouse"]) {
      await viewer.button(name).click();
      await check(name, page.getByRole("dialog"));
      await page.keyboard.press("Escape");
    }
    for (const name of ["Overview", "Hosts"]) {
      await viewer.goTo(name);
      await check(name, page.getByRole("cell"));
    }
    await viewer.goTo("Compare");
    await viewer.button("JAX training").click();
    await check("compare", page.getByLabel("Step of B"));

    await viewer.pick(sample("tf-keras-compute-bound"));
    await viewer.drawn();
    for (const tool of ["ops", "memory_peaks", "op_tree"]) {
      await viewer.openTool(tool);
      await check(tool, page.getByRole("cell"));
    }
  });
}

test("Tab reaches every control of the timeline, and each shows its focus", async (t) => {
  const viewer = await site.open(t, sample("jax-mlp-train"));
  await viewer.page.getByRole("button", { name: "Timeline" }).focus();
  const reached = [];
  while (!reached.at(-1)?.startsWith("Timeline.")) {
    assert.ok(reached.length < 100, "Tab does not reach the canvas");
    await viewer.page.keyboard.press("Tab");
    const { name, outlined } = await viewer.element.evaluate(({ shadowRoot }) => {
      const focused = shadowRoot.activeElement ?? document.activeElement;
      const { outlineStyle, opacity } = getComputedStyle(focused);
      const { content } = getComputedStyle(focused.parentElement, "::after");
      const outlined = opacity !== "0" && (outlineStyle !== "none" || content !== "none");
      return { name: focused.ariaLabel ?? focused.textContent.trim(), outlined };
    });
    assert.ok(outlined, `${name} hides its focus`);
    reached.push(name);
  }
  for (const name of ["Export", "Filter tracks", "Search events", "Zoom in", "Pin python"]) {
    assert.ok(
      reached.some((each) => each.startsWith(name)),
      `Tab skips ${name}`,
    );
  }
});
