import { findStatements } from './statements.ts';

export const TURN_TOKEN = /<\|(?:endoftext|end_of_text|im_end|im_start|eot_id|end|user)\|>|<(?:end_of_turn|eos|\/s)>/;
const END_OF_TURN = new RegExp(String.raw`${TURN_TOKEN.source}|\[INST\]`);
const HEADING_NAME = '(?:Q|(?:(?:New|Next) )?(?:[Qq]uestion|Problem|Exercise)|QUESTION|Instruction|Human|User|USER)';
const HEADING = new RegExp(
  String.raw`(?:^|\n|[.!](?= |Question:))[ \t#*]{0,8}(?:${HEADING_NAME} ?(\d{1,3})?\*{0,2}(?::|(?=\r?\n))|\[Question\])\*{0,2}`,
  'g',
);
/** Every heading holds one of these, which are much faster to look for than the heading. */
const HEADING_WORD = /Q|question|Problem|Exercise|Instruction|Human|User|USER/;
/** A heading after one of these lays out the question that was asked. */
const INTRODUCTION = /^(?:sure|okay|let['’]s|let me)\b[^\n\d]*\s*$|\b(?:given|facts|information)\**:/i;
const SELF_TALK = /\b(?:I|[Ww]e|me|[Ll]et|[Ww]ait|[Bb]ut|However|So|Now|Then|[Hh]mm+|[Ww]hy|that|this|you)\b/;
/** A lone letter, number or verdict, then a question that has options or an answer of its own. */
const QUESTION_AFTER_BARE_ANSWER =
  /^(\s{0,8}(?:\(?[A-Z]\)?|\$?-?\d[\d.,]{0,20}|[Yy]es|[Nn]o)\.?[ \r]{0,8}\n)\s{0,8}([^\n]{10,2000}\?)\s{1,8}(?:\(?A[.):]|Answer:|The answer is)/;
const MAX_QUESTION_LENGTH = 2000;
const MAX_HEADINGS = 20;

/**
 * Cuts a reply where the model starts a new question of its own, and drops its repetition of the question that was
 * asked, whose numbers and options are no answer.
 */
export function cutRunOn(reply: string, question: string): { text: string; ranOn: boolean } {
  const turnEnd = reply.includes('<') || reply.includes('[INST]') ? reply.search(END_OF_TURN) : -1;
  let text = turnEnd > 0 ? reply.slice(0, turnEnd) : reply;
  let ranOn = turnEnd > 0;
  let kept = '';
  let repeated = false;
  let numbersItsSteps = false;

  const mayHaveHeading = HEADING_WORD.test(text);
  for (let count = 0, from = 0; mayHaveHeading && count < MAX_HEADINGS; count++) {
    HEADING.lastIndex = from;
    const heading = HEADING.exec(text);
    if (!heading) break;
    from = HEADING.lastIndex;
    const before = kept + text.slice(0, heading.index + 1).replace(/[^.!\n]$/, '');
    const body = questionAt(text, from);
    const answered = findStatements(before, false).some((statement) => statement.text !== '');

    // "Question 1", "Question 2" are the steps of a decomposition, and "Q: 12" gives a variable its value.
    numbersItsSteps ||= heading[1] === '1' && !answered;
    if ((numbersItsSteps && heading[1]) || /^[ $]*\d\S*(?: \w+)?\s*$/.test(body)) continue;

    if (
      before.trim() !== '' &&
      (repeated || answered || !(INTRODUCTION.test(before.slice(-MAX_QUESTION_LENGTH)) || restates(body, question)))
    ) {
      [kept, text, ranOn] = ['', before, true];
      break;
    }
    [kept, text, repeated, from] = [before, text.slice(from + body.length), true, 0];
  }

  text = kept + text;
  if (question.endsWith('?') && text.trimStart().startsWith(question)) text = text.trimStart().slice(question.length);
  const unmarked = unmarkedQuestionAt(text, question);
  return unmarked < 0 ? { text, ranOn } : { text: text.slice(0, unmarked), ranOn: true };
}

/** The question after a heading: up to its line's last question mark that precedes any answer, else the line. */
function questionAt(text: string, start: number): string {
  const line = /^\s*[^\n]*/.exec(text.slice(start, start + MAX_QUESTION_LENGTH))![0];
  const answerAt = line.search(/\b(?:(?:[Tt]he )?answer is|Answer:|A:)/);
  const asking = answerAt < 0 ? line : line.slice(0, answerAt);
  return /\?(?! ")/.test(asking) ? asking.slice(0, asking.lastIndexOf('?') + 1) : asking;
}

/** A restatement brings no new name or number, and asks nothing in mostly new words. */
function restates(body: string, question: string): boolean {
  const known = new Set(question.toLowerCase().match(/\p{L}+|\d+/gu));
  const words = body.replace(/(?:^|[.?!] )\W*\p{L}+/gu, ' ').match(/\p{L}+|\d+/gu) ?? [];
  const fresh = words.filter((word) => !known.has(word.toLowerCase()));
  if (words.length === 0 || fresh.some((word) => /^[\p{Lu}\d]/u.test(word))) return false;
  return fresh.length < words.length / 2 || !body.includes('?');
}

/** A base model may start its next question with no heading, on the line after its answer. */
function unmarkedQuestionAt(text: string, question: string): number {
  if (!text.includes('?')) return -1;
  const bare = QUESTION_AFTER_BARE_ANSWER.exec(text);
  if (bare && !SELF_TALK.test(bare[2]!) && !question.includes(bare[2]!)) return bare[1]!.length;
  for (const statement of findStatements(text, false)) {
    if (statement.mayOpenWorking) continue;
    const next = /^([^\n]*\n)\s*([^\n]{20,}\?)[ \r]*(?:\n|$)/.exec(
      text.slice(statement.start, statement.start + MAX_QUESTION_LENGTH),
    );
    if (next && !SELF_TALK.test(next[2]!)) return statement.start + next[1]!.length;
  }
  return -1;
}
