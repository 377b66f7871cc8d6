const PLAUSIBILITY_FRAME = /\bis (?:this|the following) (?:sentence|statement) plausible\b/g;

/** Hyphens that join words, points and commas outside numbers, and marks that no formula uses. */
const PROSE_MARKS =
  /(?<=[\p{L}\d])-(?=\p{L}{2})|(?<=\p{L}{2})-(?=[\p{L}\d])|[.,:](?!\d)|(?<!\d)!|['‘’](?!\()|[;?"“”`]/gu;

/** Brackets around words, as opposed to those that group a formula. */
const ASIDE = /\(([\p{L}\d ]*)\)/gu;

/**
 * A question less what differs between releases of a dataset: case, spacing, punctuation, and the frame around a
 * Sports Understanding statement. Signs and operators stay, as they tell one sum from another.
 * Seeded splits are drawn by it, so a change moves their examples.
 */
export function bareQuestion(question: string): string {
  return question
    .normalize('NFKC')
    .toLowerCase()
    .replace(/\s+/g, ' ')
    .replace(PLAUSIBILITY_FRAME, ' ')
    .replace(PROSE_MARKS, ' ')
    .replace(ASIDE, ' $1 ')
    .replace(/ +/g, ' ')
    .replace(/(?<!\d) | (?!\d)/g, '');
}
