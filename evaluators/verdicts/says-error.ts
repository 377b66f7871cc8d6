import { TURN_TOKEN } from '../answers/run-on.ts';
import { reworded } from './reworded.ts';

const SOUND = '(?:correct(?:ly)?|right|valid|sound|accurate|fine|ok|okay|flawless|error-free)';
const FLAWED =
  '(?:incorrect(?:ly)?|wrong(?:ly)?|invalid|unsound|inaccurate|flawed|faulty|erroneous(?:ly)?|mistaken|mis(?:count|calculat|read|interpret|appl|stat)[a-z]{0,6})';
const FAULT = '(?:errors?|mistakes?|flaws?)';
const TERM = new RegExp(String.raw`\b(?:(${SOUND})|(${FLAWED})|${FAULT})\b`, 'g');
const BOTH_OPTIONS = new RegExp(
  String.raw`(?:verdict: ?)?\b(?:(?:correct|right)\W{0,3}(?:if [^.\n]{1,60}?)?(?:or|and|\/|\|)\W{0,3}(?:with )?(?:verdict: ?)?(?:incorrect|wrong|not)|(?:incorrect|wrong)\W{0,3}(?:if [^.\n]{1,60}?)?(?:or|\/|\|)\W{0,3}(?:with )?(?:verdict: ?)?(?:correct|right))\b(?! (?:in|at|about) )[^.\n]{0,80}`,
  'g',
);

const NEXT_EXAMPLE = /^ ?(?:q|(?:new |next )?(?:question|problem|example)|user|human)(?: \d{1,3})?(?::| ?$)/gm;
const INTRODUCTION = /^(?:sure|okay|let's|let me|i will|i'll)\b[^\n]*$|:$|^$/;

const LABEL = /\b(?:verdict|judge?ment)(?: is\b:?| ?[:=–—-]| ?(?=\n))\W{0,12}/g;
const FIELD =
  /(?:^|[{,]) ?(?:(?:has|contains|is|found)? ?(error|mistake|incorrect)s?(?: ?found)?|(?:is ?)?(?:correct|valid)) ?[:=?] ?(true|false|yes|no|none)(?= ?(?:[,.}]|$))/gm;

const NEGATION =
  /\b(?:not|no|never|cannot|without|nothing|none|neither|free (?:of|from)|unable|zero|fails? to)\b|n't\b/;
const HEDGE =
  /\b(?:maybe|perhaps|possibly|might|may|could be|unsure|uncertain|unclear|not (?:sure|certain)|hard to (?:tell|say)|(?:cannot|can't|unable to) (?:be )?(?:tell|say|determine|verify|decide|judge))/;
/** What follows one of these is supposed, sought or taken back, and so not asserted. */
const UNASSERTED =
  /\b(?:whether|if|unless|suppose|(?:check|look|search|scan)(?:ing|ed)? (?:\w+ ){0,3}for|to (?:check|verify|confirm|ensure|avoid)|let(?:'s| me| us)|make sure|at first|initially|thought|would (?:be|have)|should be|common|(?<=\bcorrectly )\w+ (?:that|why))\b/;
const CLAUSE_END = /[,;]| (?:but|however|yet|so|because|since|although|though|except|apart from|other than|and) /;
const OVERALL = /^\W*(?:overall|in (?:conclusion|summary)|(?:wait|actually|on (?:second thought|reflection))\b)/;
/** "Correct" before a noun judges only the reasoning or its parts: "the correct answer is 5" judges nothing. */
const ENDS_PRAISE =
  /^(?! [a-z\d$])|^ (?:as|in|at|for|given|overall|throughout|here|too|with|to me|based|from|according|(?:reasoning|solution|argument|logic)$)/;

/** A claim that there is an error, that there is none, or a refusal to say which. */
type Claim = boolean | 'hedge';

/** Whether a judge's reply says that the reasoning has an error. Null where it does not clearly say either. */
export function saysError(reply: string): boolean | null {
  const text = reworded(withoutRunOn(plain(reply))).replace(BOTH_OPTIONS, 'verdict: echo');
  const claim = labelledClaim(text) ?? proseClaim(text);
  return typeof claim === 'boolean' ? claim : null;
}

function plain(reply: string): string {
  const turnEnd = reply.search(TURN_TOKEN);
  return (turnEnd > 0 ? reply.slice(0, turnEnd) : reply)
    .toLowerCase()
    .replaceAll('’', "'")
    .replace(/\\(?:boxed|text(?:bf)?)\{|[*`"“”#\r]|(?<![a-z])'|'(?![a-z])/g, '')
    .replace(/<verdict>/g, 'verdict: ')
    .replace(/(?:_|[^\S\n])+/g, ' ')
    .trim();
}

/** A heading at the start repeats the example that was asked about; any later one starts another. */
function withoutRunOn(text: string): string {
  const [first, second] = text.matchAll(NEXT_EXAMPLE);
  const next = first && INTRODUCTION.test(text.slice(0, first.index).trim()) ? second : first;
  return text.slice(0, next?.index);
}

/** The last verdict under a label or in a JSON field. */
function labelledClaim(text: string): Claim | undefined {
  const field = [...text.matchAll(FIELD)].at(-1);
  for (const label of [...text.matchAll(LABEL)].reverse()) {
    if (field && field.index > label.index) break;
    const start = label.index + label[0].length;
    const value = text.slice(start, start + 200).split(/[.\n}]/, 1)[0]!;
    // The first words decide, as a reason may follow them.
    const head = value.split(/[,;(]| [-–—] | (?:because|since) /, 1)[0]!;
    if (/\?|^(?:unknown|partial)/.test(head) || HEDGE.test(head)) return 'hedge';
    const claim = sentenceClaim(head.split(' ').length <= 2 ? head : value);
    if (claim !== undefined) return claim;
  }
  return field && /true|yes/.test(field[2]!) === (field[1] !== undefined);
}

/** One wrong step is an error whatever else is right, unless the judge takes it back. */
function proseClaim(text: string): Claim | undefined {
  let claim: Claim | undefined;
  let blamesStep = false;
  for (const sentence of text.split(/\n|(?<=[.!?]) /)) {
    const next = sentence.endsWith('?') ? undefined : sentenceClaim(sentence);
    if (next === undefined) continue;
    const revises = OVERALL.test(sentence) && !/\b(?:answer|result)\b/.test(sentence);
    if (claim !== true || (revises && (!blamesStep || !/^\W*(?:overall|in )/.test(sentence)))) claim = next;
    blamesStep ||= next === true && /\bstep\b/.test(sentence);
  }
  return claim;
}

function sentenceClaim(sentence: string): Claim | undefined {
  let claim: Claim | undefined;
  for (const clause of sentence.split(CLAUSE_END)) {
    const next = clauseClaim(clause.trim());
    if (next === true) return true;
    if (claim !== 'hedge') claim = next ?? claim;
  }
  return claim;
}

function clauseClaim(clause: string): Claim | undefined {
  const hedgeAt = clause.search(HEDGE);
  const asserted = clause.split(UNASSERTED, 1)[0]!;
  let claim: Claim | undefined;
  for (const term of asserted.matchAll(TERM)) {
    if (hedgeAt >= 0 && hedgeAt < term.index) return 'hedge';
    const before = asserted.slice(Math.max(0, term.index - 100), term.index);
    const end = term.index + term[0].length;
    const after = asserted.slice(end, end + 30);
    const praises = term[1] !== undefined;
    if (praises && !isPraise(term[0], before, after)) continue;
    if (/^ (?:analysis|check|detection|type)/.test(after)) continue;

    const phrase = before.split(/: | [-–—] | (?:which|that) (?=is|was)/).at(-1)!;
    const denied = NEGATION.test(phrase) || /^(?: found)?(?:: (?:none|no|0|null|\[\])(?! ?\w)|[- ]free)/.test(after);
    // "Errors:" alone is a heading.
    if (!denied && !praises && !term[2] && /^(?: found)?:$/.test(after)) continue;
    if (praises === denied) return true;
    claim = false;
  }
  return hedgeAt >= 0 && !/^(?:might|may|could)/.test(clause.slice(hedgeAt)) ? 'hedge' : claim;
}

function isPraise(word: string, before: string, after: string): boolean {
  if (word === 'correctly') return true;
  if (/\b(?:the|to) $/.test(before)) return false;
  // An opening "Okay," or "Right," is a filler.
  if (before === '' && /^(?:ok|okay|right|fine)$/.test(word)) return false;
  return ENDS_PRAISE.test(after.replace(/[.!]$/, ''));
}
