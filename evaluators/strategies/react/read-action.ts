import type { Action } from '../../conversation.ts';

export interface ReadTurn {
  thought: string;
  action: Action | null;
  /** The reply up to the end of its action. */
  kept: string;
  /** What followed: an observation of the model's own making, a second action, or other text. */
  cutOff: string;
}

const MARKS = '[*_`]{0,3}';
const label = (word: string): string => `${MARKS}${word} ?\\d{0,3}${MARKS} ?:${MARKS}`;

const OBSERVATION = new RegExp(`\\n[ \\t]{0,20}${label('observation')}`, 'i');
const THOUGHT = new RegExp(`^${label('thought')}`, 'i');
const CALL = `\\s{0,20}${MARKS}([\\w.-]{1,100})${MARKS} ?`;
/** Best first: a label that opens a line, and then one anywhere. Other brackets than square ones make a malformed call. */
const LABELLED_CALLS = [
  `^[ \\t>#-]{0,20}${label('action')}${CALL}[[({]`,
  `(?<![\\p{L}\\d])${label('action')}${CALL}\\[`,
].map((source) => new RegExp(source, 'imu'));
/** Without its label a call must open its line, or end the reply. */
const BARE_CALL = /^[ \t]{0,20}(\w{1,64})\[|(?<![\w-])(\w{1,64})\[(?=[^\][\n]{0,500}\]\W{0,3}(?![^]))/gm;

/** The index of the bracket that closes the one just before `start`, or -1. */
function closingBracket(text: string, start: number): number {
  // In a JSON argument, brackets within strings do not count.
  const marks = /^\s{0,20}\{/.test(text.slice(start, start + 21)) ? /\\.|["[\]]/g : /[[\]]/g;
  marks.lastIndex = start;
  let depth = 1;
  let isQuoted = false;
  for (let mark = marks.exec(text); mark; mark = marks.exec(text)) {
    if (mark[0] === '"') isQuoted = !isQuoted;
    else if (!isQuoted && mark[0] === '[') depth++;
    else if (!isQuoted && mark[0] === ']' && --depth === 0) return mark.index;
  }
  // Where they do not balance, the last one on the line closes it.
  const lineEnd = text.indexOf('\n', start);
  const last = text.lastIndexOf(']', lineEnd < 0 ? text.length : lineEnd);
  return last >= start ? last : -1;
}

/** Without a label, only a known name counts. */
function firstCall(text: string, names: string[]): { index: number; name: string; start: number } | null {
  const labelled = LABELLED_CALLS[0]!.exec(text) ?? LABELLED_CALLS[1]!.exec(text);
  for (const call of labelled ? [labelled] : text.matchAll(BARE_CALL)) {
    const name = (call[1] ?? call[2])!;
    if (call[0].endsWith('[') && (labelled || names.includes(name.toLowerCase())))
      return { index: call.index, name, start: call.index + call[0].length };
  }
  return null;
}

/** Reads one turn of the text dialect. Only its first action counts. `names` are the known actions, in lower case. */
export function readAction(reply: string, names: string[]): ReadTurn {
  const whole = reply.trim();
  const own = whole.slice(0, OBSERVATION.exec(whole)?.index);
  const call = firstCall(own, names);
  const start = call?.start ?? 0;
  const close = call ? closingBracket(own, start) : -1;
  const isRead = call !== null && close >= 0;
  const kept = isRead ? own.slice(0, close + 1) : own.trimEnd();
  return {
    thought: (isRead ? own.slice(0, call.index) : kept).replace(THOUGHT, '').trim(),
    action: isRead ? { name: call.name, argument: own.slice(start, close).trim() } : null,
    kept,
    cutOff: whole.slice(kept.length).trim(),
  };
}
