const ABBREVIATION = String.raw`\b(?:[A-Z]|[a-z]\.[a-z]|Mrs?|Ms|Dr|St|Mt|Ft|Jr|Sr|Prof|Gen|Lt|Col|Capt|Adm|Sgt|Rev|Bros|Vol|Rs|Jan|Feb|Aug|Sept?|Oct|Nov|Dec|vs?|approx)`;
const SENTENCE_END = new RegExp(
  [
    String.raw`\n|。`,
    String.raw`(?:(?<!${ABBREVIATION})(?<!\.)(?!(?<=\bNo)\. \d|(?<=\bno)\. \d+(?! ?\w))\.|[!?])["”')*_]{0,3}(?=\s|$)(?! [a-z])`,
    // A sentence that starts in lower case.
    String.raw`(?<=[a-z\d]{2})(?<!\b(?:sq|cu))\.(?= [a-z])`,
    // A lone capital that is no initial, or a name's suffix: "World War I. He fought there."
    String.raw`(?<=\b(?:[A-Z]|Jr|Sr|Bros))\.(?= (?:The|This|That|It|He|She|They|So|Therefore|Thus|However|Option|I)\b)`,
  ].join('|'),
  'g',
);
const REASON =
  /[,;:]? \(?(?:because|since|given that)\b|, (?:as(?! well as)|which|who)\b|; | [-–—] (?=the |an? |it |that )/;
const CONCLUSION = /^[\s*#]*(?:so|therefore|thus|hence|overall|finally|in (?:conclusion|summary|short|total))\b/i;
const REFUSAL =
  /\b(?:can(?:no|['’])t|can not|unable to|impossible to|not possible to) (?:be )?(?:\w+ly )?(?:determine|answer|solve|calculate|say|tell|know)|(?:\bnot|n['’]t)(?: have)? enough information|\binsufficient information|\bI (?:do not|don['’]t) know/i;

/** A reply that marks no answer is read only this far from its end, which bounds the work on any reply. */
const ENDING_LENGTH = 4000;

/** The first sentence with its closing punctuation, and whether anything closed it. */
export function firstSentence(text: string): { sentence: string; closed: boolean } {
  SENTENCE_END.lastIndex = 0;
  const closed = SENTENCE_END.test(text);
  return { sentence: closed ? text.slice(0, SENTENCE_END.lastIndex) : text, closed };
}

/** The sentences of a reply's ending, last first. */
export function closingSentences(reply: string): string[] {
  let text = reply.trimEnd();
  if (text.length > ENDING_LENGTH) text = text.slice(-ENDING_LENGTH).replace(/^\S*/, '');
  // The numbers of a list would read as sentences of their own.
  if (/^\s{0,8}2[.)] /m.test(text)) text = text.replace(/^ {0,8}\d\d?[.)] (?=.)/gm, '');
  const sentences: string[] = [];
  while (text !== '') {
    const { sentence } = firstSentence(text);
    text = text.slice(sentence.length);
    if (sentence.trim() !== '') sentences.push(sentence.trim());
  }
  return sentences.reverse();
}

/** The first line of a reply that holds anything. */
export function openingLine(reply: string): string {
  return reply.trimStart().slice(0, ENDING_LENGTH).split('\n', 1)[0]!.trim();
}

/** What a sentence claims, without the reason that it goes on to give. */
export function withoutReason(sentence: string): string {
  const reasonAt = sentence.search(REASON);
  return reasonAt > 0 ? sentence.slice(0, reasonAt) : sentence;
}

export function concludes(sentence: string): boolean {
  return CONCLUSION.test(sentence);
}

export function refuses(sentence: string): boolean {
  return REFUSAL.test(sentence);
}
