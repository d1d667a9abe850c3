import { all } from './elementary';
import { evaluate } from './formulas';
import { storeLanes } from './lanes';
import * as is from './operations';

function fold(operation: i32, sofar: v128, next: v128): v128 {
  if (operation === is.maximum) return f32x4.max(sofar, next);
  return operation === is.minimum ? f32x4.min(sofar, next) : f32x4.add(sofar, next);
}

/** Where an operand's row is read. One that repeats along the row is spread over `spare` first. */
function rowStart(operand: usize, row: usize, spare: usize): usize {
  const start = load<usize>(operand) + row * load<usize>(operand, 4);
  if (load<usize>(operand, 8)) return start;
  v128.store(spare, v128.load32_splat(start));
  return spare;
}

/**
 * An operation over the rows of a block, which is 16 words and 12 spare ones: the address, row step
 * and column step (4 or 0) of the output and of a, b and c; the number of rows; a row's bytes;
 * whether to fold into the output; and where the whole output starts.
 */
export function mapRows(operation: i32, block: usize): void {
  const rows = load<usize>(block, 48);
  const rowBytes = load<usize>(block, 52);
  const folding = load<usize>(block, 56);
  const origin = load<usize>(block, 60);
  const aStep = load<usize>(block, 20) << 2;
  const bStep = load<usize>(block, 32) << 2;
  const cStep = load<usize>(block, 44) << 2;
  const blank = all(operation === is.maximum ? -Infinity : operation === is.minimum ? Infinity : 0);
  const spareLanes = i32(rowBytes & 15) >> 2;
  for (let row: usize = 0; row < rows; row++) {
    let out = load<usize>(block) + row * load<usize>(block, 4);
    let a = inline.always(rowStart(block + 12, row, block + 64));
    let b = operation >= is.add ? inline.always(rowStart(block + 24, row, block + 80)) : a;
    let c = operation >= is.select ? inline.always(rowStart(block + 36, row, block + 96)) : a;
    const toOneValue = !load<usize>(block, 8);
    let total = blank;
    let left = rowBytes;
    if (!folding) {
      for (; left >= 16; left -= 16, out += 16, a += aStep, b += bStep, c += cStep) {
        v128.store(out, inline.always(evaluateAt(operation, a, b, c, out - origin)));
      }
    } else if (toOneValue) {
      for (; left >= 16; left -= 16, a += aStep, b += bStep, c += cStep) {
        total = inline.always(
          fold(operation, total, inline.always(evaluateAt(operation, a, b, c, 0))),
        );
      }
    } else {
      for (; left >= 16; left -= 16, out += 16, a += aStep, b += bStep, c += cStep) {
        const values = inline.always(evaluateAt(operation, a, b, c, out - origin));
        v128.store(out, inline.always(fold(operation, v128.load(out), values)));
      }
    }
    if (spareLanes) {
      let values = inline.always(evaluateAt(operation, a, b, c, out - origin));
      if (folding && toOneValue) {
        const real = i32x4.lt_s(i32x4(0, 1, 2, 3), i32x4.splat(spareLanes));
        total = inline.always(fold(operation, total, v128.bitselect(values, blank, real)));
      } else {
        if (folding) values = inline.always(fold(operation, v128.load(out), values));
        inline.always(storeLanes(out, values, spareLanes));
      }
    }
    if (folding && toOneValue) {
      total = inline.always(fold(operation, total, f32x4.shuffle(total, total, 2, 3, 0, 1)));
      total = inline.always(fold(operation, total, f32x4.shuffle(total, total, 1, 0, 3, 2)));
      v128.store32_lane(out, inline.always(fold(operation, total, v128.load32_splat(out))), 0);
    }
  }
}

function evaluateAt(operation: i32, a: usize, b: usize, c: usize, position: usize): v128 {
  const first = v128.load(a);
  const second = operation >= is.add ? v128.load(b) : first;
  const third = operation >= is.select ? v128.load(c) : first;
  return inline.always(evaluate(operation, first, second, third, position));
}
