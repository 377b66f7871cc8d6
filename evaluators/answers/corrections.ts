import { closingSentences, concludes } from './sentences.ts';

const RETRACTION =
  /\b(?:wait|oops|sorry|hmm+|actually)[,.!…— ]{1,4}(?:no[,.!]|(?:no,? )?(?:that|this)(?:['’]s| is| was) (?:wrong|incorrect|not (?:right|correct))\b)|\bI(?<!\b(?:if|whether|have|unless) I)(?: have|['’]ve)? (?:made an? (?:mistake|error)|miscalculated)\b|\bactually,? the (?:correct|right) \w+ (?:is|should be)\b|\bcorrection:|\bscratch that\b/gi;
const REVERSAL =
  /^\W{0,8}(yes|no)\b[^.!?\n]{0,100}[.!…]{1,3}[\s*]{1,8}(?:(?:wait|actually|hmm+|oops|sorry)[,.!…— ]{1,4}){1,3}(?=(?!\1)(?:yes|no)[,.!])/i;
const DOUBT = /(?:[.!]\s|\n)[ *]{0,4}(?:(?:But|Oh),? )?(?:[Ww]ait|Hmm+|Oops|Hold on|Actually)\b/;
const ADMISSION =
  /\bI (?:forgot|missed|overlooked|misread|miscounted|ignored|left out)\b(?! (?:to (?:check|verify|mention|say|show|explain|state)|nothing|anything))/;
const REWORKING = /\b(?:re-?(?:check|comput|calculat|count|do)|again\b)/i;
const CONFIRMATION =
  /\b(?:still|unchanged|same|confirm\w*|match\w*|checks out|holds|stands|correct|right|good|consistent|as (?:expected|stated|before|given)|no difference|n(?:o|['’])t (?:change|matter|affect))\b/i;
const CLOSING_LETTER = /^(?:So,? )?it(?:['’]s| is| (?:must|should|has to) be) (?:option )?\(?([A-H])\)?[.!]?$/i;
const MAX_RECHECK_LENGTH = 4000;

/** What follows the last point at which the model takes back what it said, or null if it never does. */
export function afterRetraction(text: string): string | null {
  // In "Yes. Wait, no." the word that takes the answer back is also the new answer.
  const reversal = REVERSAL.exec(text);
  let end = reversal ? reversal[0].length : -1;
  RETRACTION.lastIndex = Math.max(0, end);
  while (RETRACTION.test(text)) end = RETRACTION.lastIndex;
  return end < 0 ? null : text.slice(end).replace(/^[.,!:;\s]+/, '');
}

/**
 * The part of a second look that replaces `answer`, with which `text` starts. Most second looks confirm, and end on
 * some other number as they do, so it takes a positive sign that this one does not.
 */
export function overturningRecheck(text: string, answer: string): string | null {
  const doubtAt = text.length > MAX_RECHECK_LENGTH ? -1 : text.search(DOUBT);
  if (doubtAt < 0) return null;
  const recheck = text.slice(doubtAt + 1);
  const [closing = ''] = closingSentences(recheck);
  if (!/^-?\d/.test(answer)) return CLOSING_LETTER.exec(closing)?.[1] ?? null;

  const mentions = [...recheck.matchAll(/(\bnot |\binstead of )?\$?(-?\d+(?:[,./]\d+)*%?)( ?\w)?/g)].filter(
    (match) => match[2]!.replaceAll(',', '') === answer,
  );
  const denies = mentions.some((match) => match[1] && !match[3]);
  if (denies) return /\b(?:stands|holds|unchanged)\b/.test(closing) ? null : recheck;
  if (CONFIRMATION.test(closing)) return null;
  const reachesNumber = concludes(closing) && /\d/.test(closing);
  const admits = ADMISSION.test(recheck) && (recheck.includes('=') || reachesNumber);
  const reworks = mentions.length === 0 && REWORKING.test(recheck) && reachesNumber;
  return admits || reworks ? recheck : null;
}
