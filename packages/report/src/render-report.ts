import { type Analysis, analyse } from './analysis/analyse.ts';
import { CHART_STYLE } from './charts/draw-chart.ts';
import { formatNumber } from './format.ts';
import { html, Markup } from './markup.ts';
import clusterStyle from './page/clusters.css?text';
import layoutStyle from './page/layout.css?text';
import pageScript from './page/page.ts?text';
import { pageData } from './page-data.ts';
import { paletteStyle } from './palette.ts';
import type { Report } from './report.ts';
import { activitySection, contactSection } from './sections/activity.ts';
import { changeSection } from './sections/changes.ts';
import { clusterSection } from './sections/clusters.ts';
import { flowSection } from './sections/flow.ts';
import { mapSection } from './sections/map.ts';
import { chartSection, type Section, tableSection } from './sections/parts.ts';

/** The browser itself then refuses every request. */
const POLICY =
  "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:";

function clusterSections(analysis: Analysis): (Section | undefined)[] {
  return [
    ...(analysis.changes ? [flowSection(analysis), changeSection(analysis)] : []),
    mapSection(analysis),
    clusterSection(analysis),
    activitySection(analysis),
    contactSection(analysis),
  ];
}

function searchPanel({ listed, graph }: Analysis): Markup {
  const cut =
    listed.length < graph.ids.length &&
    ` The map and the search hold the ${formatNumber(listed.length)} most active nodes.`;
  return html`<div class="card" role="search"><h2><label for="search">Find a node</label></h2>
<input id="search" type="search" placeholder="Type an id" autocomplete="off" spellcheck="false">
<div id="matches" aria-live="polite"></div><div id="node" aria-live="polite"></div>
<p class="note">Click a cluster’s number to highlight it everywhere, and again to let go.${cut}</p></div>`;
}

/**
 * The text of one HTML page that opens offline.
 *
 * @example renderReport({ title: 'Calls', clustering: { graph, result: model } })
 */
export function renderReport(report: Report): string {
  const { title, subtitle, figures = {}, charts = [], tables = [] } = report;
  const analysis = report.clustering && analyse(report.clustering);
  const sections = [
    ...(analysis ? clusterSections(analysis) : []),
    ...charts.map((chart) => chartSection(chart)),
    ...tables.map(tableSection),
  ].filter((section) => section !== undefined);
  const style = CHART_STYLE + paletteStyle() + layoutStyle + clusterStyle;
  return html`<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<meta name="viewport" content="width=device-width,initial-scale=1">
<link rel="icon" href="data:,"><title>${title} · Driftgraph</title>
<style>${new Markup(style)}</style></head>
<body><header><div><p class="brand">Driftgraph</p><h1>${title}</h1><p class="quiet">${subtitle}</p></div>
<dl>${Object.entries(figures).map(
    ([name, value]) =>
      html`<div><dt>${name}</dt><dd>${typeof value === 'number' ? formatNumber(value) : value}</dd></div>`,
  )}</dl></header>
<aside>${analysis && searchPanel(analysis)}<nav>${sections.map(
    (section, i) => html`<a href="#section-${i}">${section.title}</a>`,
  )}</nav></aside>
<main>${sections.map(
    ({ title, note, body, half }, i) =>
      html`<section id="section-${i}" class="card ${half ? 'half' : 'full'}"><h2>${title}</h2>${note && html`<p class="note">${note}</p>`}${body}</section>\n`,
  )}</main>
${
  analysis &&
  html`<script id="data" type="application/json">${pageData(analysis)}</script>
<script type="module">${new Markup(pageScript)}</script>`
}</body></html>
`.text;
}
