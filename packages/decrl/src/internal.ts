export { DECRL_OPTIONS } from './fit.ts';
