export { addressSpace, flagsForAddressSpace, usableCores, usableMemory } from './machine.ts';
