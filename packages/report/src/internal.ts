export { profileCommunities } from './profile/profile.ts';
export { communityRows, type Rows, tieRows } from './profile/tables.ts';
export { renderProfiled, renderReport } from './render-report.tsx';
