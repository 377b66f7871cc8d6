import type { Observations } from '../statistics/observations.ts';

// Some metrics are no mean of per-example scores. Each is turned into pseudo-values: its value plus each example's
// influence on it. Their mean is the metric and their spread its first-order variance, so the usual intervals and
// paired tests apply.

function slotsThatCount({ denominators }: Observations): number[] {
  return [...denominators.keys()].filter((slot) => denominators[slot]! > 0);
}

function withValues(
  { numerators: { length } }: Observations,
  slots: number[],
  valueAt: (slot: number) => number,
): Observations {
  const run = {
    numerators: new Float64Array(length),
    denominators: new Float64Array(length),
    classes: new Uint8Array(length),
  };
  for (const slot of slots) [run.numerators[slot], run.denominators[slot]] = [valueAt(slot), 1];
  return run;
}

/** From 1 for an error and 0 for none, to 1 for the commoner of the two. */
export function majorityValues(run: Observations): Observations {
  const slots = slotsThatCount(run);
  const commoner = Number(2 * slots.reduce((sum, slot) => sum + run.numerators[slot]!, 0) >= slots.length);
  return withValues(run, slots, (slot) => Number(run.numerators[slot] === commoner));
}

/** From probabilities, with the class 1 for an error. The variance is DeLong's. */
export function aurocPseudoValues(run: Observations): Observations {
  const { numerators: probabilities, classes } = run;
  const slots = slotsThatCount(run).sort((a, b) => probabilities[a]! - probabilities[b]!);
  const sizes = [0, 1].map((kind) => slots.filter((slot) => classes[slot] === kind).length);
  if (sizes.includes(0)) return withValues(run, [], () => 0);

  // An example's placement is the share of the other class that it is rightly ordered against, a tie counting half.
  const placements = new Float64Array(probabilities.length);
  const below = [0, 0];
  for (let start = 0, end = 0; start < slots.length; start = end) {
    const tied = [0, 0];
    for (; end < slots.length && probabilities[slots[end]!] === probabilities[slots[start]!]; end++)
      tied[classes[slots[end]!]!]!++;
    const [ofClean, ofFlawed] = [0, 1].map((kind) => (below[kind]! + tied[kind]! / 2) / sizes[kind]!);
    for (const slot of slots.slice(start, end)) placements[slot] = classes[slot] ? ofClean! : 1 - ofFlawed!;
    for (const kind of [0, 1]) below[kind]! += tied[kind]!;
  }
  const area = slots.reduce((sum, slot) => sum + classes[slot]! * placements[slot]!, 0) / sizes[1]!;
  return withValues(run, slots, (slot) => area + ((placements[slot]! - area) * slots.length) / sizes[classes[slot]!]!);
}

/** From bit masks: the named types as the numerator, and the true ones as the class. */
export function macroF1PseudoValues(run: Observations): Observations {
  const slots = slotsThatCount(run);
  const parts = (slot: number, bit: number): [hits: number, mentions: number] => {
    const [named, present] = [(run.numerators[slot]! >> bit) & 1, (run.classes[slot]! >> bit) & 1];
    return [2 * named * present, named + present];
  };
  const types = [0, 1, 2, 3].flatMap((bit) => {
    const [hits, mentions] = [0, 1].map((part) => slots.reduce((sum, slot) => sum + parts(slot, bit)[part]!, 0));
    return mentions ? [{ bit, f1: hits! / mentions, meanMentions: mentions / slots.length }] : [];
  });
  return withValues(run, types.length > 0 ? slots : [], (slot) => {
    const values = types.map(
      ({ bit, f1, meanMentions }) => f1 + (parts(slot, bit)[0] - f1 * parts(slot, bit)[1]) / meanMentions,
    );
    return values.reduce((sum, value) => sum + value) / types.length;
  });
}
