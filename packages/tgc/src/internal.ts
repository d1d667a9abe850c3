export { resolveTgcSettings, TGC_OPTIONS } from './options.ts';
export { TRACK_OPTIONS } from './track.ts';
export { UPDATE_OPTIONS } from './update.ts';
export { monthsOf } from './windows.ts';
export const loadCalendar = (): Promise<typeof import('./calendar.ts')> => import('./calendar.ts');
