const PLAUSIBILITY_FRAME = /\bis (?:this|the following) (?:sentence|statement) plausible\b/g;

/**
 * A question less what differs between releases of a dataset: case, spacing, punctuation, and the frame around a
 * Sports Understanding statement. Signs and operators stay, as they tell one sum from another.
 */
export function bareQuestion(question: string): string {
  return question
    .normalize('NFKC')
    .toLowerCase()
    .replace(PLAUSIBILITY_FRAME, ' ')
    .replace(/(?<=\p{L})-(?=\p{L})|[.,:!](?!\d)|[;?'"‘’“”`]/gu, ' ')
    .replace(/\s+/g, ' ')
    .replace(/(?<!\d) | (?!\d)/g, '');
}
