import { html, nothing } from "lit";
import type { Explanation } from "../../../engine/analysis-types.js";
import type { Workspace } from "../../state/workspace.js";
import { clipMiddle } from "../../ui/clip-middle.js";
import { formatDuration } from "../../ui/format.js";
import { PART_TITLES } from "../page-parts.js";
import { partsIn, sharesBar, summaryTable, swatch } from "./shares.js";

/** Each device's own account. That of an only device would repeat the typical step. */
export function renderDevices({ tracks }: Workspace, { devices, kinds }: Explanation): unknown {
  const [costliest] = kinds;
  const parts = partsIn(...devices.map(({ partsMs }) => partsMs));
  if (parts.length === 0 || (costliest && devices.length < 2)) return nothing;
  const rows = devices.map(({ host, device, partsMs }) => {
    const hostName = device === null || tracks.hosts.length > 1 ? tracks.hostName(host) : null;
    const name = [hostName, device].filter((each) => each !== null).join(" › ");
    return [
      html`<span title=${name}>${clipMiddle(name)}</span>`,
      ...parts.map((part) => formatDuration(partsMs[part])),
      sharesBar(partsMs),
    ];
  });
  const subject = devices.some(({ device }) => device !== null) ? "Device" : "Host";
  const typical = kinds.length > 1 ? `the typical step: ${costliest?.kind}` : "the typical step";
  const headings = [
    subject,
    ...parts.map((part) => html`${swatch(part)} ${PART_TITLES[part]}`),
    "Parts",
  ];
  return html`<section class="card padded">
    <h3>Each ${subject.toLowerCase()} in ${costliest ? typical : "the whole profile"}</h3>
    ${summaryTable(`${subject}s`, headings, rows)}
  </section>`;
}
