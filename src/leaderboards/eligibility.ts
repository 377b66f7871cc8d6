import { ObjectType } from 'type-graphql';
import type { MetricName } from '../../evaluators/metrics/registry.ts';
import type { Dataset } from '../datasets/dataset.ts';
import { Evaluation } from '../evaluations/evaluation.ts';
import { judgeOf } from '../evaluations/settings.ts';
import { defineEnum, NonNull } from '../platform/graphql/decorators.ts';
import { groupBy } from '../platform/group-by.ts';

const ExclusionReason = defineEnum('ExclusionReason', 'Why an evaluation is not ranked.', {
  INCOMPLETE: 'It has not succeeded.',
  NO_SUCH_METRIC: 'It does not have the metric.',
  OTHER_SCORER: 'It was scored by another version of the scorer.',
  OTHER_JUDGE: 'Its OPEN answers were scored by another judge.',
  OTHER_EXAMPLES: 'It covers other examples than the ranked ones.',
  SUPERSEDED: 'A newer evaluation of the same model, settings and seed stands for it.',
  MISSING_DATASET: 'Its model was not evaluated in the same way on all of the datasets.',
});

@ObjectType({ description: 'An evaluation that a leaderboard does not rank.' })
export class Exclusion {
  @NonNull(() => Evaluation, 'The evaluation.')
  evaluation!: Evaluation;

  @NonNull(() => ExclusionReason, 'Why, for programs.')
  reason!: keyof typeof ExclusionReason;

  @NonNull(() => String, 'Why, and what would get it ranked.')
  message!: string;
}

export interface Eligibility {
  /** For each entry's key, its evaluations on each dataset, one for each seed. */
  entries: Map<string, Evaluation[][]>;
  exclusions: Exclusion[];
}

/** One model revision under one set of settings. */
function entryKey({ modelId, pin, settingsDigest }: Evaluation): string {
  return `${modelId} ${settingsDigest} ${JSON.stringify(pin)}`;
}

/** An evaluation with the trait that most entries share; between equals, the largest and then the oldest. */
function mostShared(evaluations: Evaluation[], traitOf: (evaluation: Evaluation) => unknown): Evaluation | undefined {
  const samples = [...groupBy(evaluations, traitOf).values()].map((group) => ({
    first: group.at(-1)!,
    entries: new Set(group.map(entryKey)).size,
  }));
  samples.sort((a, b) => b.entries - a.entries || b.first.total - a.first.total || (a.first.id < b.first.id ? -1 : 1));
  return samples[0]?.first;
}

/** Sorts evaluations, given newest first, into those that can be ranked against each other and the rest. */
export function decideEligibility(
  datasets: Dataset[],
  metric: MetricName,
  evaluations: Evaluation[],
  sameExamplesAs: string[],
): Eligibility {
  const exclusions: Exclusion[] = [];
  const keep = (
    candidates: Evaluation[],
    reason: Exclusion['reason'],
    objection: (evaluation: Evaluation) => string | false,
  ): Evaluation[] =>
    candidates.filter((evaluation) => {
      const message = objection(evaluation);
      if (message) exclusions.push({ evaluation, reason, message });
      return !message;
    });

  const byDataset = datasets.map((dataset) => {
    let left = evaluations.filter(({ datasetId }) => datasetId === dataset.id);
    const chosen = left.find(({ id }) => sameExamplesAs.includes(id));
    left = keep(
      left,
      'INCOMPLETE',
      ({ status, done, total }) =>
        status !== 'SUCCEEDED' && `It is ${status.toLowerCase()}, with ${done} of ${total} examples done.`,
    );
    left = keep(
      left,
      'NO_SUCH_METRIC',
      ({ metrics }) =>
        !metrics.some(({ name }) => name === metric) &&
        `It has no ${metric}, but ${metrics.map(({ name }) => name).join(', ')}.`,
    );

    const newest = left.reduce((version, { scorerVersion }) => Math.max(version, scorerVersion), 0);
    left = keep(
      left,
      'OTHER_SCORER',
      ({ scorerVersion }) =>
        scorerVersion !== newest &&
        `It has scorer version ${scorerVersion}, and the ranked ones have ${newest}. Re-score it.`,
    );

    const judge = judgeOf((chosen ?? mostShared(left, ({ pin }) => judgeOf(pin)))?.pin);
    left = keep(
      left,
      'OTHER_JUDGE',
      (evaluation) =>
        judgeOf(evaluation.pin) !== judge &&
        'The ranked ones had another judge. Use that, or rank with this one through sameExamplesAs.',
    );

    const ranked =
      chosen ??
      left.find(({ total }) => total === dataset.exampleCount) ??
      mostShared(left, ({ selectionDigest }) => selectionDigest);
    left = keep(
      left,
      'OTHER_EXAMPLES',
      ({ selectionDigest, total }) =>
        selectionDigest !== ranked!.selectionDigest &&
        `Its ${total} examples are not the ${ranked!.total} that are ranked. Evaluate with the same limit, limitSeed and shotKeys, or rank its examples with sameExamplesAs.`,
    );

    const standing = new Map<string, string>();
    left = keep(left, 'SUPERSEDED', (evaluation) => {
      const key = `${entryKey(evaluation)} ${evaluation.seed}`;
      const newer = standing.get(key);
      if (!newer) standing.set(key, evaluation.id);
      return newer !== undefined && `The newer ${newer} has the same model, settings and seed.`;
    });
    return groupBy(
      left.sort((a, b) => a.seed - b.seed),
      entryKey,
    );
  });

  const entries = new Map<string, Evaluation[][]>();
  for (const key of new Set(byDataset.flatMap((groups) => [...groups.keys()]))) {
    const found = byDataset.map((groups) => groups.get(key) ?? []);
    const missing = datasets.filter((_, index) => found[index]!.length === 0).map(({ name }) => name);
    if (missing.length === 0) entries.set(key, found);
    else
      keep(
        found.flat(),
        'MISSING_DATASET',
        () => `Its model has no ranked evaluation with these settings on ${missing.join(', ')}.`,
      );
  }
  return { entries, exclusions: exclusions.sort((a, b) => (a.evaluation.id < b.evaluation.id ? 1 : -1)) };
}
