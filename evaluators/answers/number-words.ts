export const SMALL =
  'zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen'.split(
    ' ',
  );
const TENS = 'twenty thirty forty fifty sixty seventy eighty ninety'.split(' ');
const VALUES = new Map([
  ...SMALL.map((word, index) => [word, index] as const),
  ...TENS.map((word, index) => [word, 20 + 10 * index] as const),
]);
const PARTS = new Map(
  Object.entries({
    half: 2,
    third: 3,
    quarter: 4,
    fourth: 4,
    fifth: 5,
    sixth: 6,
    seventh: 7,
    eighth: 8,
    ninth: 9,
    tenth: 10,
  }),
);

export const SCALES = new Map(
  Object.entries({ dozen: 12, hundred: 100, thousand: 1e3, million: 1e6, billion: 1e9, trillion: 1e12 }),
);

const DIGIT = `(?:${SMALL.slice(0, 10).join('|')})`;
const BELOW_100 = `(?:(?:${TENS.join('|')})(?:[- ]${DIGIT})?|${SMALL.join('|')})\\b(?!-(?:first|second))`;
const GROUP = `(?:(?:${BELOW_100}|a) hundred\\b(?: (?:and )?${BELOW_100})?|${BELOW_100})`;
const BIG = '(?:thousand|million|billion)';
const WHOLE = `(?:(?:${GROUP}|a) ${BIG},? (?:and )?){1,3}${GROUP}(?: ${BIG})?|${GROUP}|a(?= (?:${BIG}|dozen))`;
// "Three quarters" is left to the caller: in word problems these are often coins.
const FRACTION = `(${BELOW_100}|a(?= half))(?:-| (?!quarters))(${[...PARTS.keys()].join('|')})s?\\b(?!-| grade)`;
const NUMBER_IN_WORDS = new RegExp(`\\b(?:${FRACTION}|(${WHOLE})(?: point((?: ${DIGIT}\\b)+))?)`, 'gi');
const PRONOUN_BEFORE = /\b(?:this|that|no|the|which|each|any|every|another)(?: \w+)? $/i;
const PRONOUN_AFTER = /^(?:['’]s| (?:of|another|can|could|must|might|would|should|way)\b)/i;

/** Rewrites English number words as digits. A lone scale word stays: "two million" gives "2 million". */
export function wordsToDigits(text: string): string {
  return text
    .replace(/\bhalf(?: of)? a (?=dozen|million|billion)|^half(?=\.?$)/gi, '0.5 ')
    .replace(/\b([1-9]) hundred (?=thousand|million)/g, (_, digit: string) => `${digit}00 `)
    .replace(
      NUMBER_IN_WORDS,
      (match, count: string | undefined, part: string, whole: string, decimals: string | undefined, at: number) => {
        if (count) return `${valueOf(count)}/${PARTS.get(part.toLowerCase())}`;
        if (/^one$/i.test(match) && isPronoun(text, at)) return match;
        if (decimals) return `${valueOf(whole)}.${decimals.trim().split(' ').map(valueOf).join('')}`;
        return String(valueOf(whole));
      },
    );
}

function isPronoun(text: string, at: number): boolean {
  const before = text.slice(Math.max(0, at - 30), at);
  return (
    (PRONOUN_BEFORE.test(before) && !/\b(?:is|was|be|has) $/.test(before)) || PRONOUN_AFTER.test(text.slice(at + 3))
  );
}

function valueOf(phrase: string): number {
  let total = 0;
  let group = 0;
  for (const word of phrase.toLowerCase().split(/[ ,-]+/)) {
    const scale = SCALES.get(word);
    if (scale === 100) group *= 100;
    else if (scale) [total, group] = [total + group * scale, 0];
    else group += word === 'a' ? 1 : (VALUES.get(word) ?? 0);
  }
  return total + group;
}
