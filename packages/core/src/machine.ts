import { readFileSync } from 'node:fs';
import { availableParallelism, totalmem } from 'node:os';

/** Linux states a process's limits in files. Elsewhere there are none to read. */
function readLimit(path: string): string {
  try {
    return readFileSync(path, 'utf8');
  } catch {
    return '';
  }
}

/** The cores that this process can keep busy. Node 20 does not look at a container's quota. */
export function usableCores(cgroup = '/sys/fs/cgroup'): number {
  const inVersion1 = (name: string) => readLimit(`${cgroup}/cpu/cpu.cfs_${name}_us`);
  const text = readLimit(`${cgroup}/cpu.max`) || inVersion1('quota') + inVersion1('period');
  const [quota, period] = text.split(/\s/).map(Number);
  return Math.min(availableParallelism(), quota > 0 ? Math.ceil(quota / period) : Infinity);
}

/** The bytes of address space that `ulimit -v` allows. */
export function addressSpace(): number {
  return Number(/^Max address space +(\d+)/m.exec(readLimit('/proc/self/limits'))?.[1] ?? Infinity);
}

/** The bytes that the machine, its container and `ulimit -v` all allow. */
export function usableMemory(): number {
  return Math.min(totalmem(), process.constrainedMemory() || Infinity, addressSpace());
}

/** Node sets aside 10 GiB of addresses for each WebAssembly memory, and `fetch` has one too. */
const LEAST_SPACE_FOR_GUARD_PAGES = 32 * 2 ** 30;

/** The flags that Node needs to run WebAssembly within `ulimit -v`. */
export function flagsForAddressSpace(): string[] {
  return addressSpace() < LEAST_SPACE_FOR_GUARD_PAGES ? ['--disable-wasm-trap-handler'] : [];
}
