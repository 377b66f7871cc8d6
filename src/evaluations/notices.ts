import type { Outcome } from '../../evaluators/answers/score-reply.ts';
import type { Queryable } from '../platform/database/database.ts';
import type { Notice } from '../platform/graphql/notice.ts';
import type { Evaluation } from './evaluation.ts';
import type { OutcomeCount } from './metric.ts';

const UNSCORED: [outcome: Outcome, leastShare: number, what: string][] = [
  ['REJECTED', 0, 'were rejected as too long or filtered, and count as wrong. Their results say why.'],
  ['TRUNCATED', 0, 'met the token or turn limit before an answer, and count as wrong. A higher limit may help.'],
  ['NO_ANSWER', 0.1, 'gave no answer that could be read, and count as wrong.'],
];

/** Below this, equal replies under two seeds may well be chance. */
const REPEAT_EVIDENCE = { least: 10, most: 200 };

/** What the reader of a finished evaluation should know. */
export async function noticesFor(
  database: Queryable,
  evaluation: Evaluation,
  outcomes: OutcomeCount[],
  tallies: Record<string, number>,
): Promise<Notice[]> {
  // Those that were given while it was prepared or submitted stay.
  const kept = evaluation.notices.filter(({ code }) => !/^(?:SOME_|TEMPERATURE_NOT_SENT|SEED_IGNORED)/.test(code));
  const isExplained = (code: Outcome): boolean =>
    code === 'NO_ANSWER' && kept.some((notice) => notice.code === 'MISSING_PREDICTIONS');
  const unscored = UNSCORED.flatMap(([code, leastShare, what]) => {
    const { count, share } = outcomes.find(({ outcome }) => outcome === code)!;
    return share > leastShare && !isExplained(code)
      ? [{ code: `SOME_${code}`, message: `${count} of ${evaluation.total} examples ${what}` }]
      : [];
  });
  const notices = [...kept, ...unscored];
  const unreadable = (tallies.UNREADABLE_ON_ERROR ?? 0) + (tallies.UNREADABLE_ON_CLEAN ?? 0);
  if (evaluation.settings?.judgeOwnAnswers && unreadable > 0) {
    const message = `${unreadable} of the model's judgments of its own answers could not be read, and count as wrong.`;
    notices.push({ code: 'SOME_UNREADABLE_JUDGMENTS', message });
  }
  if (tallies.UNCLEAR_CHECK) {
    const message = `On ${tallies.UNCLEAR_CHECK} of ${evaluation.total} examples the model's check of an attempt gave no verdict or correction that could be read, so the attempt stood as it was.`;
    notices.push({ code: 'SOME_UNCLEAR_CHECKS', message });
  }
  if (evaluation.settings?.strategy === 'selfConsistency' && evaluation.sampling?.temperature === 0) {
    const message = 'At temperature 0 the samples are alike, so their vote adds nothing. Raise sampling.temperature.';
    notices.push({ code: 'SOME_SAMPLES_ALIKE', message });
  }
  if (evaluation.sampling?.temperature === null) {
    const message =
      'The endpoint takes no temperature and samples as it sees fit, so another seed may score otherwise.';
    notices.push({ code: 'TEMPERATURE_NOT_SENT', message });
  }
  if (
    evaluation.sampling &&
    evaluation.sampling.temperature !== 0 &&
    (await repeatsAnotherSeed(database, evaluation))
  ) {
    const message =
      'The replies equal those under another seed: the server may ignore it. More seeds add no certainty.';
    notices.push({ code: 'SEED_IGNORED', message });
  }
  return notices;
}

async function repeatsAnotherSeed(database: Queryable, { id }: Evaluation): Promise<boolean> {
  const [{ repeats }] = await database.query<[{ repeats: boolean }]>(
    `SELECT count(*) >= $2 AND bool_and(mine.episode::text = theirs.episode::text) AS repeats
     FROM (SELECT position, episode FROM result WHERE evaluation_id = $1 ORDER BY position LIMIT $3) mine
     JOIN result theirs USING (position)
     WHERE theirs.evaluation_id = (
       SELECT other.id FROM evaluation this JOIN evaluation other USING (dataset_id, model_id, settings_digest)
       WHERE this.id = $1 AND other.seed <> this.seed AND other.pin::text = this.pin::text
       ORDER BY other.done DESC LIMIT 1
     )`,
    [id, REPEAT_EVIDENCE.least, REPEAT_EVIDENCE.most],
  );
  return repeats;
}
