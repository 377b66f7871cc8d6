import { episodeOf } from '../../evaluators/attempt.ts';
import type { AnyAnswerType } from '../../evaluators/example.ts';
import { turnsOf } from '../../evaluators/metrics/agent-metrics.ts';
import { Totals } from '../../evaluators/metrics/totals.ts';
import { scoreEpisode, scoreOutput } from '../../evaluators/score-episode.ts';
import type { Queryable } from '../platform/database/database.ts';
import { quote } from '../platform/errors.ts';
import type { Notice } from '../platform/graphql/notice.ts';
import type { AttemptStatistics } from './dataset.ts';
import { allExamples } from './example-store.ts';
import type { Example } from './example.ts';
import { Problems } from './problems.ts';

const FINDINGS = {
  LABELS_DIFFER_FROM_SCORER: 'attempts have an answerIsCorrect that the scorer disagrees with',
  CORRECTIONS_CONTRADICT_REFERENCE: 'corrections give another answer than the reference',
  CLEAN_BUT_WRONG: 'attempts are labelled free of error, though their answer is wrong',
};
type Finding = keyof typeof FINDINGS;

/** Goes through a dataset's attempts once, for its figures and for labels that contradict each other. */
class AttemptSurvey {
  readonly #totals: Totals;
  readonly #findings = new Map<Finding, Problems>();
  readonly #labelled: number[] = [];
  readonly #errorTypes: AttemptStatistics['errorTypes'] = {};
  #errorFree = 0;
  #withoutReferences = 0;
  #modelTurns = 0;

  constructor(
    private readonly answerType: AnyAnswerType,
    private readonly count: number,
  ) {
    this.#totals = new Totals(count);
  }

  add({ key, position, content }: Example): void {
    const attempt = content.attempt!;
    const episode = episodeOf(attempt);
    const answerType = content.references.length > 0 ? this.answerType : 'OPEN';
    const score = scoreEpisode(answerType, content, episode);
    // Whether an open answer passes is for a judge to say.
    this.#totals.add({ ...score, observations: { ...score.observations, PASS_RATE: undefined } });
    this.#modelTurns += turnsOf(episode).length;
    if (attempt.hasError !== undefined) this.#labelled.push(position);
    if (content.references.length === 0) this.#withoutReferences++;
    if (attempt.hasError === false) this.#errorFree++;
    for (const type of new Set(attempt.errors?.map((error) => error.type)))
      this.#errorTypes[type] = (this.#errorTypes[type] ?? 0) + 1;

    const note = (finding: Finding, answer: string | null): void => {
      const problems = this.#findings.get(finding) ?? this.#findings.set(finding, new Problems()).get(finding)!;
      problems.add({
        where: `key ${key}`,
        problem:
          answerType === 'OPEN'
            ? 'a wrong answer'
            : `${quote(answer ?? '', 40)} for ${quote(content.references[0]!, 40)}`,
      });
    };
    if (attempt.hasError === false && attempt.answerIsCorrect === false) note('CLEAN_BUT_WRONG', score.answer);
    if (answerType === 'OPEN') return;
    if (attempt.answerIsCorrect === (score.outcome !== 'CORRECT')) note('LABELS_DIFFER_FROM_SCORER', score.answer);
    const corrected =
      attempt.correction && scoreOutput(answerType, content, { text: attempt.correction, truncated: false });
    if (corrected && corrected.outcome === 'INCORRECT') note('CORRECTIONS_CONTRADICT_REFERENCE', corrected.answer);
  }

  statistics(): AttemptStatistics {
    const { count, tallies } = this.#totals;
    const labelled = this.#labelled.length;
    return {
      trajectories:
        this.#modelTurns > 0
          ? { episodes: count, modelTurns: this.#modelTurns, metrics: this.#totals.metrics(), tallies }
          : null,
      labelled,
      labelledPositions: labelled > 0 && labelled < count ? this.#labelled : null,
      withoutReferences: this.#withoutReferences,
      errorFree: this.#errorFree,
      errorTypes: this.#errorTypes,
    };
  }

  notices(): Notice[] {
    return [...this.#findings].map(([code, problems]) => ({
      code,
      message: `${problems.count} of ${this.count} ${FINDINGS[code]} (${problems.toString()}). The labels were kept.`,
    }));
  }
}

export async function describeAttempts(
  database: Queryable,
  { id, answerType, exampleCount }: { id: string; answerType: AnyAnswerType; exampleCount: number },
): Promise<{ statistics: AttemptStatistics; notices: Notice[] }> {
  const survey = new AttemptSurvey(answerType, exampleCount);
  for await (const examples of allExamples(database, id)) for (const example of examples) survey.add(example);
  return { statistics: survey.statistics(), notices: survey.notices() };
}
