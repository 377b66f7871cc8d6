export interface Agreement {
  /** The share of pairs of labels of one item that are equal, each item weighing by its number of labels. */
  observed: number;
  /** Krippendorff's α: 1 for full agreement, 0 for that of chance. Null if every label is the same. */
  alpha: number | null;
}

/** For yes/no labels by any number of authors. Items with one label tell nothing; null if there are no others. */
export function agreementOf(items: boolean[][]): Agreement | null {
  let labels = 0;
  let yeses = 0;
  let disagreements = 0;
  for (const item of items.filter(({ length }) => length > 1)) {
    const yes = item.filter(Boolean).length;
    labels += item.length;
    yeses += yes;
    disagreements += (2 * yes * (item.length - yes)) / (item.length - 1);
  }
  if (labels === 0) return null;
  const byChance = (2 * yeses * (labels - yeses)) / (labels - 1);
  return { observed: 1 - disagreements / labels, alpha: byChance > 0 ? 1 - disagreements / byChance : null };
}
