import { stripMarkup } from './markup.ts';
import type { Asked } from './scorer.ts';

const OPTION_MARK = /(?:^[ \t]{0,8}\(?([A-Za-z])[.):]|[ \t]\(([A-Za-z])\)|[ \t]([A-Z])\))[ \t]/gm;
const MAX_OPTION_LENGTH = 1000;

/** A question's options in order: its `choices`, or those lettered from A in its text. Empty if it has neither. */
export function optionsOf({ question, choices }: Asked): string[] {
  if (choices?.length) return choices;

  let marks: RegExpExecArray[] = [];
  let run: RegExpExecArray[] = [];
  for (const mark of question.matchAll(OPTION_MARK)) {
    const index = indexOfLetter(mark[1] ?? mark[2] ?? mark[3]!);
    if (index === 0) run = [mark];
    else if (index === run.length) run.push(mark);
    if (run.length > 1) marks = run;
  }
  return marks.map((mark, index) =>
    question
      .slice(mark.index + mark[0].length, marks[index + 1]?.index)
      .split('\n', 1)[0]!
      .trim(),
  );
}

/** Signs and inner punctuation stay, as they tell -3 from 3 and C++ from C. */
export function normalizeOption(text: string): string {
  return stripMarkup(text.slice(0, MAX_OPTION_LENGTH))
    .toLowerCase()
    .replaceAll('’', "'")
    .replaceAll('−', '-')
    .replace(/\s+/g, ' ')
    .replace(/^[ "“']+|[ .,;!"”']+$/g, '')
    .replace(/^(?:an?|the) (?!(?:and|or) )/, '');
}

export function indexOfLetter(letter: string): number {
  return letter.toUpperCase().charCodeAt(0) - 65;
}

export function letterAt(index: number): string {
  return String.fromCharCode(65 + index);
}
