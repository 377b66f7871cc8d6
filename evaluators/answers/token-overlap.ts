// HotpotQA's official metric (hotpot_evaluate_v1.py). The classes spell out what Python means by \b and by
// whitespace: JavaScript's \b knows only ASCII, and its \s differs on U+001C to U+001F, U+0085 and U+FEFF.
const PUNCTUATION = /[!-/:-@[-`{-~]/g;
const ARTICLE = /(?<![\p{L}\p{N}])(?:a|an|the)(?![\p{L}\p{N}])/gu;
// oxlint-disable-next-line no-control-regex
const TOKEN = /[^\t-\r\x1c-\x20\x85\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]+/g;
const ALL_OR_NOTHING = new Set(['yes', 'no', 'noanswer']);

/** Lower case, without ASCII punctuation and articles, with single spaces. */
export function normalizeText(text: string): string {
  return text.toLowerCase().replace(PUNCTUATION, '').replace(ARTICLE, ' ').match(TOKEN)?.join(' ') ?? '';
}

/** The F1 of two normalized texts' token counts. */
export function tokenF1(answer: string, reference: string): number {
  if (answer === '' || reference === '') return 0;
  if (answer !== reference && (ALL_OR_NOTHING.has(answer) || ALL_OR_NOTHING.has(reference))) return 0;

  const given = answer.split(' ');
  const expected = reference.split(' ');
  const unmatched = new Map<string, number>();
  for (const token of expected) unmatched.set(token, (unmatched.get(token) ?? 0) + 1);
  let shared = 0;
  for (const token of given) {
    const count = unmatched.get(token);
    if (!count) continue;
    unmatched.set(token, count - 1);
    shared++;
  }
  if (shared === 0) return 0;

  const precision = shared / given.length;
  const recall = shared / expected.length;
  return (2 * precision * recall) / (precision + recall);
}
