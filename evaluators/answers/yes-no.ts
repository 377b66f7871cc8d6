import { stripMarkup } from './markup.ts';
import { type Asked, type Reading, type Scorer, UNDECIDED } from './scorer.ts';
import { closingSentences, concludes, firstSentence, openingLine, refuses, withoutReason } from './sentences.ts';
import { outlastsCut, type Statement } from './statements.ts';

const VERDICTS = new Map(
  Object.entries({ yes: 'yes', true: 'yes', plausible: 'yes', no: 'no', false: 'no', implausible: 'no' }),
);
/** These are verdicts only where they stand alone: as a reference, or as all of an answer. */
const SHORT_FORMS = new Map(Object.entries({ y: 'yes', 1: 'yes', n: 'no', 0: 'no' }));
const WORD = `(?:${[...VERDICTS.keys()].join('|')})`;
const FILLER = String.raw`(?:(?:an?|most|very|likely|probably|definitely|clearly|certainly|generally|therefore|indeed|still|also|actually|well|simply|either|both|clear|resounding|that)\b[, ]+)*`;
const OPENING = new RegExp(String.raw`^\W*${FILLER}["“']?(not )?(${WORD})\b(?!-\w)`, 'i');
const COLLOQUIAL =
  /^\W*(?:(yep|yeah)|nope|(?:probably|likely|definitely|certainly|absolutely|of course) not)(?:[.,!]|$)/i;
const HEDGE = new RegExp(
  String.raw`\b(${WORD})\W{0,3}(?:or|and|nor|\/|(?:but )?maybe)\W{0,3}(?:(?:maybe|perhaps|possibly|it|could|might|be|the answer is) )*(not )?(${WORD})\b(?! (?!depend|because)[a-z])|\b${WORD} or not\b`,
  'i',
);
/** After "no", these show it to be a verdict and not the "no" of "no bird can". */
const ENDS_VERDICT =
  /^(?! +[a-z\d])|^ +(?:because|since|as|but|and|so|it|its|the|an?|he|she|they|there|this|that|I|you|we|not|for|due|based|given|if|in|is)\b/i;
const ENDS_STATED_VERDICT = /^(?! (?:one|longer|doubt|more|less)\b)/;
const PREDICATE =
  /\b(?:(?:im)?plausible\b|(?:true|false)\b(?! (?!because|since|as\b|and\b|for\b|statement|claim)[a-z]))/gi;
const INTERJECTION = /(?:^|[,:;—-] ?|\b(?:so|say|is|be|therefore|thus|hence|with|likely|probably) )["“']?(yes|no)\b/gi;
const NEGATION = /\b(?:not|never|hardly|cannot|neither|unlikely|no way|far from|I doubt)\b|n['’]t\b/gi;
const BOTH_CASES =
  /^\W*(yes|no),? (?:only )?if\b.*(?:\b(?:otherwise|else|if not),? (?!\1)(?:yes|no)\W*$|\b(?!\1)(?:yes|no),? (?:if|otherwise)\b)/i;
/** These also open a reply out of politeness, so they count only where nothing points the other way. */
const EMPHATIC = /^\W*(?:absolutely|definitely|indeed)(?:[.!,](?!\s*(?:let|here|I\b|to\b))|$)/i;
const EMBEDDED_CLAIM = /\b(?:claim|statement|idea|notion|belief) that (.+) is\b/i;
const UNCERTAIN = /^\W*(?:maybe\W*$|unknown|unclear|uncertain|it depends|not (?:clear|known|certain)|neither)/i;

/** Reads yes, true and plausible as `yes`; no, false and implausible as `no`. */
export const yesNoScorer: Scorer = {
  version: 1,
  accepts: (reference) => verdictOf(reference) !== undefined,
  canonical: (answer) => verdictOf(answer) ?? answer.trim(),
  readStated,
  readBare,
  grade(answer, { references }) {
    const correct = references.some((reference) => verdictOf(reference) === answer);
    return { correct, f1: Number(correct) };
  },
};

function verdictOf(word: string): string | undefined {
  const key = word.trim().toLowerCase().replace(/\.$/, '');
  return VERDICTS.get(key) ?? SHORT_FORMS.get(key);
}

function signed(word: string, negated: boolean): string {
  return (verdictOf(word) === 'yes') === negated ? 'no' : 'yes';
}

function readStated({ text, mayOpenWorking, cutOff }: Statement): Reading {
  const plain = stripMarkup(text);
  if (plain.endsWith('?') || (cutOff && !outlastsCut(plain))) return null;
  const lone = mayOpenWorking ? undefined : verdictOf(plain);
  if (lone) return lone;
  const opening = openingVerdict(plain, mayOpenWorking ? ENDS_VERDICT : ENDS_STATED_VERDICT);
  if (opening !== null || mayOpenWorking || cutOff) return opening;
  return UNCERTAIN.test(plain) ? UNDECIDED : verdictIn(plain);
}

/** A concluding sentence outranks the opening word, which outranks a verdict anywhere else. */
function readBare(reply: string, { question }: Asked): Reading {
  const lone = verdictOf(reply);
  if (lone) return lone;
  const sentences = closingSentences(reply).map(stripMarkup);
  const conclusion = sentences.find(concludes);
  const opening = stripMarkup(firstSentence(openingLine(reply)).sentence).trim();
  const concluded = conclusion ? verdictIn(conclusion) : null;
  const opened = opening.endsWith('?') ? null : openingVerdict(opening, ENDS_VERDICT);
  const reading =
    conclusion && judgesAnotherClaim(conclusion, question) ? (opened ?? concluded) : (concluded ?? opened);
  if (reading !== null) return reading;

  for (const sentence of sentences) {
    const verdict = verdictIn(sentence);
    if (verdict !== null) return verdict;
  }
  return EMPHATIC.test(openingLine(reply)) && reply.search(NEGATION) < 0 ? 'yes' : null;
}

/** "The claim that …" in words that the question does not use may be the opposite of what was asked. */
function judgesAnotherClaim(sentence: string, question: string): boolean {
  const words = EMBEDDED_CLAIM.exec(sentence)?.[1]?.match(/\b(?!they|their|this|that|were|have)\p{L}{4,}/giu) ?? [];
  const asked = question.toLowerCase();
  return (
    words.length > 0 &&
    words.filter((word) => asked.includes(word.toLowerCase().slice(0, 4))).length <= words.length / 2
  );
}

function openingVerdict(text: string, ending: RegExp): Reading {
  if (BOTH_CASES.test(text)) return UNDECIDED;
  const colloquial = COLLOQUIAL.exec(text);
  if (colloquial) return colloquial[1] ? 'yes' : 'no';
  const match = OPENING.exec(text);
  if (!match) return null;
  const rest = text.slice(match[0].length);
  const word = match[2]!.toLowerCase();
  if (hedges(withoutReason(text))) return UNDECIDED;
  if (word !== 'yes' && !word.endsWith('plausible') && !ending.test(rest)) return null;
  return signed(word, match[1] !== undefined);
}

function hedges(text: string): boolean {
  const match = HEDGE.exec(text);
  return match !== null && (!match[1] || signed(match[1], false) !== signed(match[3]!, match[2] !== undefined));
}

function verdictIn(sentence: string): Reading {
  if (sentence.endsWith('?')) return null;
  const claim = withoutReason(sentence);
  if (refuses(claim)) return UNDECIDED;
  if (hedges(claim) && !/\b(?:whether|if)\b/i.test(claim)) return UNDECIDED;

  for (const text of [claim, sentence]) {
    for (const match of text.matchAll(INTERJECTION)) {
      const standsAlone = !/^(?: +[a-z\d]|-\w)/i.test(text.slice(match.index + match[0].length));
      if (standsAlone && !text.slice(0, match.index).match(NEGATION)?.length) return signed(match[1]!, false);
      if (standsAlone && /^[,:;—-]|^so/.test(match[0])) return signed(match[1]!, false);
    }
    for (const match of [...text.matchAll(PREDICATE)].reverse()) {
      const clause = text
        .slice(0, match.index)
        .split(/[,;:]| (?:but|so|and|making|makes) /)
        .at(-1)!;
      if (/\b(?:whether|if|while|although)\b/i.test(clause)) continue;
      // A negation inside the subject does not deny the verdict.
      const predicate = clause.replace(/["“][^"”]*["”]|\b(?:who|which) .* (?=is\b)/g, '');
      return signed(match[0], (predicate.match(NEGATION)?.length ?? 0) % 2 === 1);
    }
  }
  return null;
}
