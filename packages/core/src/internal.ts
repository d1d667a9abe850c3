export { addressSpace, flagsForAddressSpace, usableCores, usableMemory } from './machine.ts';
export { inStretches, type Pausable, withoutPauses, withPauses } from './pausable.ts';
