/** `defaults`, overridden by each layer in turn. Undefined values and other keys are left out. */
export function withDefaults<T extends object>(
  defaults: T,
  ...layers: (Partial<NoInfer<T>> | undefined)[]
): T {
  const merged = { ...defaults };
  for (const layer of layers) {
    for (const key in defaults) merged[key] = layer?.[key] ?? merged[key];
  }
  return merged;
}
