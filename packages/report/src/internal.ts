export { profileCommunities } from './profile/profile.ts';
export { communityRows, type Rows, tieRows } from './profile/tables.ts';
export { renderProfiled } from './render-report.tsx';
