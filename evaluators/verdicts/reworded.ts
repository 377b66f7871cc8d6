const REWORDINGS: [RegExp, (match: string, ...groups: string[]) => string][] = [
  // Three of the paper's four types of error do without the word.
  [
    /\b(?:(?:missing|irrelevant) (?:(?:a|an|some|key|important) ){0,2}(?:facts?|information)|(?:facts?|information) (?:is|are) (?:missing|irrelevant)|(?:logical )?inconsistenc(?:y|ies)|omissions?)\b/g,
    () => 'error',
  ],
  [/\b(?:omits? (?:no|nothing)|(?:does not|doesn't) omit)\b/g, () => 'has no error'],
  [
    /\b(?:omits?|fails to (?:mention|include|address|consider)|(?:doesn't|does not) (?:support|follow))\b/g,
    () => 'is flawed',
  ],
  [/\bnot (?:without|free (?:of|from))\b/g, () => 'with'],
  [/\blooks good\b/g, () => 'is correct'],
  [/\bfound none\b/g, () => 'found no error'],
  [/\bfirst (?:wrong|incorrect) step: ?(?:none|n\/a|null|-1)\b/g, () => 'no error'],
  [/\berror types?: ?(?:(?:fe|mf|ir|li)\b|factual|logical)/g, () => 'an error'],
  [/\b(?:error ?(?:or|\/|\|) ?no error|no error ?(?:or|\/|\|) ?error)\b/g, () => 'correct or incorrect'],
  [
    /\b(?:does|is|are) [^?.\n]{0,60}\b(?:error|mistake)s?\b[^?.\n]{0,30}\? ?(yes|no)(?=[.,\n]|$)/g,
    (_, answer) => `it has ${answer === 'yes' ? 'an' : 'no'} error`,
  ],
  // One denial covers a whole list: "no errors, gaps or mistakes".
  [/\b(?:no|any|without|free of)(?: [a-z ]{1,30},){1,4} (?:[a-z ]{1,30} )?n?or\b/g, (list) => list.replaceAll(',', '')],
];

/** Puts a judge's lower-case reply into the few words that its verdict is read from. */
export function reworded(text: string): string {
  return REWORDINGS.reduce((sofar, [pattern, plainer]) => sofar.replace(pattern, plainer), text);
}
