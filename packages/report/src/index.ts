export type { Axis, Chart, Series } from './charts/chart.ts';
export { renderChart } from './charts/render-chart.tsx';
export type { Clock } from './clock.ts';
export { exportGraph, type GraphFormat } from './export/export-graph.ts';
export { renderReport } from './render-report.tsx';
export type { Clustering, Communities, Forecast, Report, Table, Timeline } from './report.ts';
