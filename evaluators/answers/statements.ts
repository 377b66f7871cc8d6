import { firstSentence, withoutReason } from './sentences.ts';

/** Text that a reply marks as its answer. */
export interface Statement {
  text: string;
  /** Where the text starts in the reply. */
  start: number;
  /** Brackets, tags or quotes delimit the text, so all of it is the answer. */
  enclosed: boolean;
  /** The label may head a whole solution, so the text counts only if it is an answer and nothing else. */
  mayOpenWorking: boolean;
  /** The token limit fell inside the text. */
  cutOff: boolean;
}

const WHICH_ANSWER = String.raw`(?: to (?:the|this|that|your) (?:\w+ )?(?:question|problem)(?:,? ["“][^"”\n]{1,300}["”])?| \((?:yes|true)(?: or |/)(?:no|false)\)| here| choice|, \w+,)?`;
const MARKER = new RegExp(
  [
    String.raw`(\\(?:boxed|fbox) ?\{|\bfinish ?\[|<(?:final_)?answer>|<\|begin_of_box\|>)`,
    String.raw`(["'](?:final[_ ]?)?answer["'] ?:)`,
    String.raw`(answer${WHICH_ANSWER}\*{0,2} (?:is|was|(?:would|should|must|will|has to|seems to|appears to) be)(?![a-z])|(?:wait|sorry|oops|actually)[,.!]{0,3}(?: no[,.!]?)? (?:it['’]s|it is|it should be|I meant?|make that)(?=(?: [^\s.]+){1,3}(?:[.!]|$)))`,
    String.raw`(answer${WHICH_ANSWER}[*_}]{0,3} ?[:=：]|answer(?<=^[#* ]{0,8}(?:final )?answer)\*{0,2} ?(?:(?=\r?\n)|[-–—] )|^[ *]{0,4}A:|答案[是为：:])`,
    '####',
  ].join('|'),
  'gim',
);
/**
 * Every marker holds one of these within `CUE_OFFSET` characters of its start. The engine skips through text for a
 * few plain words, so these searches together are faster than one for the marker.
 */
const CUES = [/answer|finish|begin_of_box/i, /boxed|fbox|####/i, /wait|sorry|oops|actually/i, /a:|答案/i];
const CUE_OFFSET = 8;
// A dash before a digit is a sign, unless it is a bullet or follows a bare "Answer".
const PADDING = /^(?:[\s:：=]|\*+(?=[\s:])|\}|```\w*|\\\[|\$\$|[—•>] |[-–] (?!\d)|(?<=\n *)- )*/;
/** What a reply says about its answer, and the placeholder of a prompt that it quotes. */
const COMMENTARY =
  /^(?:(?:indeed|also|still|likely|not|100%) )?(?:(?:correct|incorrect|right|wrong|certain|reasonable|valid)(?!-| (?!because|since|as|and|for|given)[a-z])|based|rounded|consistent|verified|confirmed|supported|derived|obtained|calculated|found|given (?:by|as|in|to)|expressed|as follows|the same(?! as)|an integer|a whole number)\b|^(?:X\.?["”'`]|<[a-z ]+>\.?$|\[(?:your )?answer)/;
const SUPPOSED = /\b(?:(?:if|whether|suppose) (?:the|my|our) (?:\w+ )?|(?:wrong|incorrect|other|tempting) )$/i;
/** After an answer, these introduce an elaboration or another case. */
const LONG_VERSION = /\blong(?:er)? $/i;
const OTHER_CASE = /(?:[.!] |\n)[ (*]*(?:If|Had|Otherwise|Without)\b(?:[^.\n]|\.\d)*$/;
/** What follows the "!" of a name such as "Yahoo! Japan" is in title case. */
const REST_OF_TITLE =
  /^(?! (?:Thanks|Done|Enjoy|Cheers|Correct|It|This|The)\W*$)(?: \p{Lu}[\p{L}'’]*!?)(?: (?:[\p{Lu}\d'’&][\p{L}\d'’]*!?|an?|the|of|on|in|to|and|for|at))*(?<=[\p{L}\d])(?=\**\.|\**$|\**\r?\n|,? because|, which)/u;
const QUOTATION = /^\**["“][^"“”\n]+["”]/;
const ENDS_IN_OR = /(?:\bor(?: (?:maybe|perhaps|possibly|the))*|\}[$\\)]*,)[\s$*\\([]*$/i;
const STARTS_WITH_OR = /^[\s$*\\)\],(]*or\b|^[$\\)]*, *[$\\(]*\\boxed/;
const EXPLANATION = /^[\s*#]*(?:explanation|reason|justification|rationale|here['’]s (?:how|why))/i;

// Both limits bound the work on a reply that loops.
const MAX_LENGTH = 1000;
const MAX_STATEMENTS = 50;
const LONG_REPLY = 20_000;

/** The explicit answers of a reply, in order. Whether each holds an answer of its type is the scorer's to say. */
export function findStatements(reply: string, truncated: boolean): Statement[] {
  const statements: Statement[] = [];
  for (const marker of lastMarkers(reply)) {
    const previous = statements.at(-1);
    const before = reply.slice(Math.max(0, marker.index - 40), marker.index);
    // The second half of a hedge is read as part of the first.
    if (previous && marker.index < previous.start + previous.text.length && ENDS_IN_OR.test(before)) continue;
    if (previous && !previous.mayOpenWorking && digresses(reply, marker, before)) continue;

    const start = marker.index + marker[0].length;
    const statement = marker[1]
      ? enclosedAt(reply, start, marker[1], truncated)
      : marker[2]
        ? fieldAt(reply, start, truncated)
        : introducedAt(reply, marker, before, truncated);
    if (statement) statements.push(statement);
  }
  return statements;
}

/** Whether enough plain words follow an answer to show that the token limit cut only its explanation. */
export function outlastsCut(rest: string): boolean {
  return /^[^\d=]*$/.test(rest) && !/\b(?:or|maybe|but)\b/.test(rest) && /[a-z] \S+ \S/i.test(rest);
}

function digresses(reply: string, marker: RegExpExecArray, before: string): boolean {
  if (LONG_VERSION.test(before)) return true;
  return marker[0].endsWith('would be') && OTHER_CASE.test(reply.slice(Math.max(0, marker.index - 200), marker.index));
}

function lastMarkers(reply: string): RegExpExecArray[] {
  let firstCue = reply.length;
  for (const cue of CUES) {
    const at = reply.search(cue);
    if (at >= 0 && at < firstCue) firstCue = at;
  }

  MARKER.lastIndex = Math.max(0, firstCue - CUE_OFFSET);
  if (reply.length > LONG_REPLY) skipToLastMarkers(reply);
  const markers: RegExpExecArray[] = [];
  for (let marker = MARKER.exec(reply); marker; marker = MARKER.exec(reply)) markers.push(marker);
  return markers.slice(-MAX_STATEMENTS);
}

/** Builds no matches: for a reply that loops, collecting them as garbage would cost more than the search. */
function skipToLastMarkers(reply: string): void {
  const searchedFrom = Array<number>(MAX_STATEMENTS + 1).fill(MARKER.lastIndex);
  let count = 0;
  while (MARKER.test(reply)) searchedFrom[++count % searchedFrom.length] = MARKER.lastIndex;
  MARKER.lastIndex = searchedFrom[(count + 1) % searchedFrom.length]!;
}

function enclosedAt(reply: string, start: number, opener: string, truncated: boolean): Statement | null {
  const window = reply.slice(start, start + MAX_LENGTH);
  const end = opener.startsWith('<') ? window.search(/<\/\w*answer>|<\|end_of_box/i) : closerOf(window, opener.at(-1)!);
  // An empty box is the instruction, quoted.
  if ((end < 0 && truncated) || (end === 0 && opener.startsWith('\\'))) return null;

  let text = end < 0 ? window.trimStart().split('\n', 1)[0]! : window.slice(0, end);
  const after = window.slice(end + 1);
  if (end >= 0 && STARTS_WITH_OR.test(after)) text += firstSentence(after).sentence;
  return { text: text.trim(), start, enclosed: true, mayOpenWorking: false, cutOff: false };
}

function closerOf(text: string, opener: string): number {
  const closer = opener === '{' ? '}' : ']';
  for (let index = 0, depth = 1; index < text.length; index++) {
    if (text[index] === opener) depth++;
    else if (text[index] === closer && --depth === 0) return index;
  }
  return -1;
}

function fieldAt(reply: string, start: number, truncated: boolean): Statement | null {
  const window = reply.slice(start, start + MAX_LENGTH).trimStart();
  const value = /^(?:"((?:[^"\\]|\\.)*)"|'([^']*)'|\[([^\]]*)\]|\{([^}]*)\}|((?:[^"'[{,}\n]|,(?=\d{3}))+))/.exec(
    window,
  );
  if (!value || (truncated && value[5] === window)) return null;
  const text = value[1] === undefined ? value.slice(2).join('').trim() : unescapeJson(value[1]);
  return { text: value[5]?.trim() === 'null' ? '' : text, start, enclosed: true, mayOpenWorking: false, cutOff: false };
}

function unescapeJson(text: string): string {
  // Models leave LaTeX's backslashes unescaped, and JSON would read \frac as a form feed.
  if (/(?<!\\)\\(?:frac|boxed|text|times)/.test(text)) return text;
  try {
    return (JSON.parse(`"${text}"`) as string).replaceAll('\0', ' ');
  } catch {
    return text;
  }
}

function introducedAt(reply: string, marker: RegExpExecArray, before: string, truncated: boolean): Statement | null {
  const markerEnd = marker.index + marker[0].length;
  const padding = PADDING.exec(reply.slice(markerEnd, markerEnd + MAX_LENGTH))![0];
  const start = markerEnd + padding.length;
  const window = reply.slice(start, start + MAX_LENGTH);
  const { sentence, closed } = answerSentence(window);
  const text = sentence.trim();
  const rest = window.slice(sentence.length);
  const goesOn = truncated || /[\p{L}\d]/u.test(rest);

  if (text === '' || COMMENTARY.test(text)) return null;
  if (SUPPOSED.test(before)) return null;
  // `####` is also a markdown heading, and `A:` the first of a list of options.
  if (marker[0] === '####' && (/[\p{L}\d]/u.test(rest) || /^#|^step\b/i.test(text)) && !isLoneNumber(window))
    return null;
  if (/^[ *]*a:$/i.test(marker[0]) && /^[ *]*B:/im.test(window)) return null;

  if (/^1[.)] +\S/.test(window) && (padding.includes('\n') || /\n\s*2[.)] /.test(rest))) return null;

  const isLabel = marker[4] !== undefined || padding.includes('\n');
  const opensReply = marker.index <= before.length && /^[\s#*]*$|\?[\s#*]*$/.test(before);
  const isFinal = /final\W*$/i.test(before);
  const worksOn = rest.includes('=') || (!isFinal && (opensReply || truncated || /\d/.test(rest)));
  const mayOpenWorking = isLabel && goesOn && worksOn && !EXPLANATION.test(rest);
  const cutOff = truncated && !closed && withoutReason(text) === text;
  return { text, start, enclosed: false, mayOpenWorking, cutOff };
}

/** The first sentence, carried past a stop inside a quotation or a title, and through an afterthought: "Or maybe 15." */
function answerSentence(window: string): ReturnType<typeof firstSentence> {
  const first = firstSentence(window);
  const title = /\p{Lu}\p{L}+!$/u.test(first.sentence) ? REST_OF_TITLE.exec(window.slice(first.sentence.length)) : null;
  const nameEnd = title ? first.sentence.length + title[0].length : (QUOTATION.exec(window)?.[0].length ?? 0);
  const hasAfterthought = /^ Or (?:maybe|perhaps|possibly) /.test(window.slice(first.sentence.length));
  if (nameEnd <= first.sentence.length && !hasAfterthought) return first;
  const from = Math.max(nameEnd, first.sentence.length);
  const { sentence, closed } = firstSentence(window.slice(from));
  return { sentence: window.slice(0, from) + sentence, closed };
}

function isLoneNumber(text: string): boolean {
  return /^[-$]{0,2}[\d.,/]*\d%?[ \r]*\n/.test(text);
}
