import { atOnce, type Work } from '@driftgraph/core/internal';
import type { VNode } from 'preact';
import { renderToString } from 'preact-render-to-string';
import { describeSpan, type Finding, findingsOf, withLead } from './findings.ts';
import { formatNumber } from './format.ts';
import { explore } from './pack/explore.ts';
import { pack } from './pack/pack.ts';
import type { PageData } from './pack/page-data.ts';
import script from './page/main.tsx?text';
import style from './page/page.css?text';
import { type Profiles, profileCommunities } from './profile/profile.ts';
import type { Report } from './report.ts';

/** The browser itself then refuses every request. */
const POLICY =
  "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:";

/** The part that reads without the script. */
function Opening(props: { report: Report; findings: Finding[]; notes: string }): VNode {
  const { report, findings, notes } = props;
  return (
    <header>
      <div class="heading">
        <div>
          <p class="brand">Driftgraph</p>
          <h1>{report.title}</h1>
          <p class="quiet">{report.subtitle}</p>
        </div>
        <dl>
          {Object.entries(report.figures ?? {}).map(([name, value]) => (
            <div>
              <dt>{name}</dt>
              <dd>{typeof value === 'number' ? formatNumber(value) : value}</dd>
            </div>
          ))}
        </dl>
      </div>
      <div id="findings">
        {findings.map(({ lead, text, isWarning }) => (
          <p class={isWarning ? 'warning' : undefined}>
            {lead && <strong>{lead} </strong>}
            {text}
          </p>
        ))}
        <p class="note">{notes}</p>
      </div>
      <noscript>The rest of this page needs JavaScript.</noscript>
    </header>
  );
}

/** JSON in which no character can end a script element. */
const scriptSafe = (data: PageData) =>
  JSON.stringify(data, (_, value) =>
    ArrayBuffer.isView(value) ? Array.from(value as Float64Array) : value,
  ).replaceAll('<', '\\u003c');

/** `renderReport` for a caller that has profiled the communities already. */
export function* renderProfiled(report: Report, profiles: Profiles | undefined): Work<string> {
  const { title, clustering, forecast, charts, tables, details } = report;
  const found = clustering && profiles && (yield* explore(clustering, profiles));
  const given = (report.findings ?? []).map(withLead);
  const own = clustering && profiles ? findingsOf(clustering, profiles) : [];
  const findings = forecast ? [...given, ...own] : [...own, ...given];
  const notes = [clustering && describeSpan(clustering), ...(found?.omissions ?? [])];
  const opening = <Opening report={report} findings={findings} notes={notes.join(' ').trim()} />;

  return `<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<meta name="viewport" content="width=device-width,initial-scale=1">
<link rel="icon" href="data:,">${renderToString(<title>{title} · Driftgraph</title>)}
<style>${style}</style></head>
<body>${renderToString(opening)}
<div id="explorer"></div>
<script id="data" type="application/json">${scriptSafe({ forecast, charts, tables, details })}</script>
<script id="explored" type="text/plain">${found ? pack(found.explored) : ''}</script>
<script type="module">${script}</script></body></html>
`;
}

/**
 * The text of one HTML page that opens offline.
 *
 * @example renderReport({ title: 'Calls', clustering: { graph, result: model } })
 */
export function renderReport(report: Report): string {
  return atOnce(
    renderProfiled(report, report.clustering && atOnce(profileCommunities(report.clustering))),
  );
}
