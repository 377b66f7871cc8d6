// Scores published replies, and ever longer ones: ERRATA_TEST_DATA=FOLDER npm run bench extraction
import { readFileSync } from 'node:fs';
import { type AnswerType, readVerdict, scoreReply } from '../evaluators/index.ts';
import { cpuSeconds, rounded, target } from './measure.ts';

const data = process.env.ERRATA_TEST_DATA;
if (!data) throw new Error('Set ERRATA_TEST_DATA to the folder of public data.');

type Replies = [question: string, reply: string][];
type Rows = Record<string, string>[];

const read = (path: string): string => readFileSync(`${data}/${path}`, 'utf8');
const gsm8k = read('outputs/gsm8k-gpt3-solutions.jsonl')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line) as { question: string; '175b_verification': { solution: string } });
const sports = (JSON.parse(read('outputs/bbh-sports-cot.json')) as { outputs: Rows }).outputs;
const hotpot = Object.values(JSON.parse(read('outputs/hotpotqa-react-gpt-3.5.json')) as Record<string, { traj: Rows }>);
const chats = JSON.parse(read('processbench/gsm8k.json')) as { problem: string; steps: string[] }[];

const workloads: [string, AnswerType, string, Replies][] = [
  ['GSM8K, GPT-3', 'NUMBER', '18', gsm8k.map((row) => [row.question, row['175b_verification'].solution])],
  ['GSM8K, chat models', 'NUMBER', '18', chats.map(({ problem, steps }) => [problem, steps.join('\n\n')])],
  ['Sports, chain of thought', 'YES_NO', 'yes', sports.map(({ prediction }) => ['Is it plausible?', prediction!])],
  ['HotpotQA, last turn', 'TEXT', 'Lima', hotpot.map(({ traj }) => [traj[0]!.content!, traj.at(-1)!.content!])],
];

function rate(replies: Replies, score: (question: string, text: string) => unknown): number {
  const passes = Math.ceil(30_000 / replies.length);
  const run = (): void => {
    for (let pass = 0; pass < passes; pass++) for (const [question, text] of replies) score(question, text);
  };
  run();
  return (passes * replies.length) / cpuSeconds(run);
}

const table: Record<string, Record<string, number>> = {};
for (const [name, answerType, reference, replies] of workloads) {
  const ours = rate(replies, (question, text) =>
    scoreReply(answerType, { text, truncated: false }, { question, references: [reference] }),
  );
  // The peer: the last number in the reply, by one regular expression, as simple harnesses take it.
  const bare = rate(replies, (_, text) => text.match(/-?\d[\d,]*(?:\.\d+)?/g)?.at(-1) === reference);
  const characters = replies.reduce((sum, [, text]) => sum + text.length, 0) / replies.length;
  table[name] = { characters: rounded(characters), 'replies/s': rounded(ours), '× one regex': rounded(ours / bare) };
}
console.table(table);

const patterns = [
  `${gsm8k[0]!['175b_verification'].solution.replace(/\nA:.*/, '')}\n`,
  '1',
  ' ',
  '\\boxed{',
  'The answer is ',
  '1, or ',
  '<think>',
  '*',
];
const judgePatterns = [
  'verdict: ',
  'no error ',
  'correct if ',
  'check ',
  'no a, ',
  'is error ',
  'step 2 is wrong. ',
  '{',
];

/** How much longer a reply of a million characters takes than one of 100,000. */
function growth(pattern: string, readReply: (reply: { text: string; truncated: boolean }) => unknown): number {
  const time = (length: number): number => {
    const reply = { text: pattern.repeat(length / pattern.length), truncated: false };
    const run = (): unknown => readReply(reply);
    // Below a millisecond the clock says little.
    return Math.max(0.001, Math.min(cpuSeconds(run), cpuSeconds(run), cpuSeconds(run)));
  };
  return time(1_000_000) / time(100_000);
}

const worstGrowth = Math.max(
  ...(['NUMBER', 'YES_NO', 'TEXT', 'CHOICE'] as const).flatMap((answerType) =>
    patterns.map((pattern) =>
      growth(pattern, (reply) => scoreReply(answerType, reply, { question: 'Which?', references: ['1'] })),
    ),
  ),
  ...judgePatterns.map((pattern) => growth(pattern, readVerdict)),
);
console.log(`A reply 10 times as long takes at most ${rounded(worstGrowth)} times as long.`);
for (const [name, figures] of Object.entries(table))
  target(`50,000 replies/s on ${name}`, figures['replies/s']! >= 50_000);
target('linear time (a quadratic one would grow 100 times)', worstGrowth < 25);
