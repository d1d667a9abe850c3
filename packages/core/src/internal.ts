export { addressSpace, flagsForAddressSpace, usableCores, usableMemory } from './machine.ts';
export {
  atOnce,
  ITEMS_PER_SPAN,
  inSlabs,
  inSpans,
  mapped,
  openEndedPause,
  type Pause,
  perform,
  quietPause,
  type Work,
  waitFor,
} from './work.ts';
