/** Eigenvalues in falling order, each with its unit eigenvector. */
export interface Eigenpairs {
  readonly values: number[];
  readonly vectors: Float64Array[];
}

function dot(a: Float64Array, b: Float64Array, length: number): number {
  let sum = 0;
  for (let i = 0; i < length; i++) sum += a[i] * b[i];
  return sum;
}

function addScaled(to: Float64Array, scale: number, from: Float64Array, length: number): void {
  for (let i = 0; i < length; i++) to[i] += scale * from[i];
}

function rotate(a: Float64Array, b: Float64Array, cosine: number, sine: number): void {
  for (let i = 0; i < a.length; i++) {
    const first = a[i];
    a[i] = cosine * first + sine * b[i];
    b[i] = cosine * b[i] - sine * first;
  }
}

/** Householder's reduction. `couplings[i]` joins entries i − 1 and i; `basis` has the new axes. */
function tridiagonalise(rows: Float64Array[]) {
  const size = rows.length;
  const couplings = new Float64Array(size);
  const image = new Float64Array(size);
  for (let last = size - 1; last > 0; last--) {
    // The row becomes the normal of its mirror, of length √2.
    const normal = rows[last];
    const length = Math.sqrt(dot(normal, normal, last));
    couplings[last] = normal[last - 1] > 0 ? -length : length;
    normal[last - 1] -= couplings[last];
    const scale = length > 1e-100 ? Math.sqrt(2 / dot(normal, normal, last)) : 0;
    for (let i = 0; i < last; i++) normal[i] *= scale;
    for (let i = 0; i < last; i++) image[i] = dot(rows[i], normal, last);
    addScaled(image, -dot(image, normal, last) / 2, normal, last);
    for (let i = 0; i < last; i++) {
      addScaled(rows[i], -normal[i], image, last);
      addScaled(rows[i], -image[i], normal, last);
    }
  }
  const basis = rows.map((_, axis) => {
    const vector = new Float64Array(size);
    vector[axis] = 1;
    for (let last = axis + 1; last < size; last++) {
      addScaled(vector, -dot(vector, rows[last], last), rows[last], last);
    }
    return vector;
  });
  return { diagonal: rows.map((row, i) => row[i]), couplings, basis };
}

/** One implicit QR step with Wilkinson's shift on entries `first` to `last`. */
function sweep(form: ReturnType<typeof tridiagonalise>, first: number, last: number): void {
  const { diagonal, couplings, basis } = form;
  const half = (diagonal[last - 1] - diagonal[last]) / 2;
  const root = Math.hypot(half, couplings[last]);
  const shift = diagonal[last] - couplings[last] ** 2 / (half + (half < 0 ? -root : root));
  let kept = diagonal[first] - shift;
  let bulge = couplings[first + 1];
  for (let i = first; i < last; i++) {
    const length = Math.sqrt(kept * kept + bulge * bulge);
    const cosine = length > 0 ? kept / length : 1;
    const sine = length > 0 ? bulge / length : 0;
    if (i > first) couplings[i] = length;
    const mixed = sine * (diagonal[i + 1] - diagonal[i]) + 2 * cosine * couplings[i + 1];
    diagonal[i] += sine * mixed;
    diagonal[i + 1] -= sine * mixed;
    couplings[i + 1] = cosine * mixed - couplings[i + 1];
    kept = couplings[i + 1];
    if (i + 1 < last) {
      bulge = sine * couplings[i + 2];
      couplings[i + 2] *= cosine;
    }
    rotate(basis[i], basis[i + 1], cosine, sine);
  }
}

/**
 * All eigenpairs of a symmetric matrix of up to a few hundred rows. The general libraries take
 * longer over this step than the rest of a small graph's whole embedding.
 */
export function symmetricEigen(matrix: ArrayLike<number>, size: number): Eigenpairs {
  const rows = Array.from({ length: size }, () => new Float64Array(size));
  let largest = 0;
  for (let i = 0; i < size; i++) {
    for (let j = 0; j <= i; j++) {
      rows[i][j] = matrix[i * size + j];
      rows[j][i] = rows[i][j];
      largest = Math.max(largest, Math.abs(rows[i][j]));
    }
  }
  const form = tridiagonalise(rows);
  const coupled = (i: number) => i > 0 && Math.abs(form.couplings[i]) > 1e-11 * largest;
  for (let last = size - 1; last > 0; last--) {
    while (coupled(last)) {
      let first = last - 1;
      while (coupled(first)) first--;
      sweep(form, first, last);
    }
  }
  const order = [...rows.keys()].sort((a, b) => form.diagonal[b] - form.diagonal[a]);
  return { values: order.map((i) => form.diagonal[i]), vectors: order.map((i) => form.basis[i]) };
}
