export type { Axis, Chart, Series } from './charts/chart.ts';
export { renderChart } from './charts/render-chart.ts';
export { renderReport } from './render-report.ts';
export type { Communities, Report, Table, Timeline } from './report.ts';
