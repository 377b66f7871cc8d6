import { episodeOf } from '../../evaluators/attempt.ts';
import type { AnyAnswerType } from '../../evaluators/example.ts';
import { turnsOf } from '../../evaluators/metrics/agent-metrics.ts';
import { Totals } from '../../evaluators/metrics/totals.ts';
import { scoreEpisode } from '../../evaluators/score-episode.ts';
import type { Queryable } from '../platform/database/database.ts';
import { quote } from '../platform/errors.ts';
import type { Notice } from '../platform/graphql/notice.ts';
import type { AttemptStatistics } from './dataset.ts';
import { allExamples } from './example-store.ts';
import { Problems } from './problems.ts';

interface Stored {
  id: string;
  answerType: AnyAnswerType;
  exampleCount: number;
}

export async function describeAttempts(
  database: Queryable,
  dataset: Stored,
): Promise<{ statistics: AttemptStatistics; notices: Notice[] }> {
  const totals = new Totals(dataset.exampleCount);
  const disagreements = new Problems();
  let modelTurns = 0;
  let isAgents = false;
  for await (const examples of allExamples(database, dataset.id)) {
    for (const { key, content } of examples) {
      const attempt = content.attempt!;
      const episode = episodeOf(attempt);
      const score = scoreEpisode(content.references.length > 0 ? dataset.answerType : 'OPEN', content, episode);
      // Whether an open answer passes is for a judge to say.
      totals.add({ ...score, observations: { ...score.observations, PASS_RATE: undefined } });
      modelTurns += turnsOf(episode).length;
      isAgents ||= episode.isAgent === true;
      const isChecked = attempt.answerIsCorrect !== undefined && score.observations.ACCURACY;
      if (isChecked && attempt.answerIsCorrect !== (score.outcome === 'CORRECT')) {
        disagreements.add({
          where: `key ${key}`,
          problem: `${quote(score.answer ?? '', 40)} against ${quote(content.references[0]!, 40)}`,
        });
      }
    }
  }
  const message = `The scorer disagrees with the stored answerIsCorrect of ${disagreements.count} of ${dataset.exampleCount} attempts (${disagreements.toString()}). The labels were kept.`;
  const trajectories = { episodes: totals.count, modelTurns, metrics: totals.metrics(), tallies: totals.tallies };
  return {
    statistics: { trajectories: isAgents ? trajectories : null },
    notices: disagreements.count > 0 ? [{ code: 'LABELS_DIFFER_FROM_SCORER', message }] : [],
  };
}
