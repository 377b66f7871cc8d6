import type { AnyAnswerType } from '../../../evaluators/example.ts';
import { invalid, quote, requireBetween } from '../../platform/errors.ts';
import type { TeamContext } from '../../platform/graphql/context.ts';
import type { Notice } from '../../platform/graphql/notice.ts';
import { groupBy } from '../../platform/group-by.ts';
import type { Content } from '../content.ts';
import { type Dataset, datasetScope } from '../dataset.ts';
import type { DerivedSourceInput, SplitInput } from '../datasets.inputs.ts';
import type { ExampleDraft } from '../example-draft.ts';
import { allExamples } from '../example-store.ts';
import type { Example } from '../example.ts';
import { refuseHidden } from '../label-policy.ts';
import { uncheckedTagCounts } from '../tags.ts';
import { questionHash, QuestionSet, sortedHashes } from './question-set.ts';
import type { ExampleSource } from './source.ts';

const FIELD = 'source.derived';
const MAX_DATASETS = 100;

type Keep = (draft: ExampleDraft) => boolean;

async function requireDatasets(context: TeamContext, field: string, ids: string[], least: number): Promise<Dataset[]> {
  const distinct = [...new Set(ids)];
  if (distinct.length < least || distinct.length > MAX_DATASETS)
    throw invalid(field, `Name ${least} to ${MAX_DATASETS} datasets.`);
  return Promise.all(distinct.map((id) => datasetScope.require(context, field, id)));
}

function sharedAnswerType(datasets: Dataset[], given: AnyAnswerType | null | undefined): AnyAnswerType | null {
  const types = [...new Set(datasets.map(({ answerType }) => answerType))];
  if (given || types.length === 1 || types.includes(null)) return types[0]!;
  throw invalid(
    'answerType',
    `The datasets have ${types.join(' and ')} answers. Give one answerType, or keep them apart and rank over both.`,
  );
}

function filterOf({ keys, tags }: DerivedSourceInput, unseenKeys: Set<string>): Keep {
  const wantedKeys = keys && new Set(keys);
  const wantedTags = [...groupBy(tags ?? [], ({ name }) => name)];
  return (draft) => {
    unseenKeys.delete(draft.key!);
    return (
      (wantedKeys?.has(draft.key!) ?? true) &&
      wantedTags.every(([name, any]) => any.some(({ value }) => draft.tags[name] === value))
    );
  };
}

/** Shuffles by a seeded hash of the question, so that duplicates of a question fall into the same part. */
async function splitOf({ from, to, seed }: SplitInput, merged: AsyncIterable<Example<Content>[]>[]): Promise<Keep> {
  requireBetween(`${FIELD}.split.to`, to, requireBetween(`${FIELD}.split.from`, from, 0, 1), 1);
  const hashes = await sortedHashes(merged, seed);
  const [low, high] = [from, to].map((share) => hashes[Math.round(share * hashes.length)] ?? Infinity);
  return ({ content }) => {
    const hash = questionHash(content, seed);
    return hash >= low! && hash < high!;
  };
}

/** Merges, then splits, filters and excludes. */
export async function derivedSource(
  context: TeamContext,
  input: DerivedSourceInput,
  given?: AnyAnswerType | null,
): Promise<ExampleSource> {
  const datasets = await requireDatasets(context, `${FIELD}.datasetIds`, input.datasetIds, 1);
  for (const dataset of datasets) refuseHidden(context, `${FIELD}.datasetIds`, dataset);
  const others = await requireDatasets(context, `${FIELD}.excludeDatasetIds`, input.excludeDatasetIds ?? [], 0);
  const answerType = sharedAnswerType(datasets, given);
  const excluded = await QuestionSet.of(others.map(({ id }) => allExamples(context.database, id)));
  const known = (await Promise.all(datasets.map(({ id }) => uncheckedTagCounts(context, id)))).flat();
  const strange = input.tags?.find((tag) => !known.some(({ name, value }) => name === tag.name && value === tag.value));
  if (strange)
    throw invalid(
      `${FIELD}.tags`,
      `No example has the tag ${quote(strange.name)} with the value ${quote(strange.value)}. Dataset.tags lists them.`,
    );
  const unseenKeys = new Set(input.keys);
  const passesFilter = filterOf(input, unseenKeys);
  let excludedCount = 0;

  async function* drafts(keep: Keep): AsyncGenerator<ExampleDraft[]> {
    for (const { id } of datasets) {
      for await (const examples of allExamples(context.database, id)) {
        const filtered = examples
          .map(({ key, content, tagValues }) => ({
            where: `key ${key}`,
            key,
            content,
            tags: tagValues ?? {},
          }))
          .filter(passesFilter)
          .filter(keep);
        const left = filtered.filter(({ content }) => !excluded.has(content));
        excludedCount += filtered.length - left.length;
        yield left;
      }
    }
    const [unknown] = unseenKeys;
    if (unknown !== undefined)
      throw invalid(`${FIELD}.keys`, `No example has the key ${quote(unknown)}. Check it, or leave it out.`);
  }

  function notices(): Notice[] {
    const origins = datasets.flatMap((dataset) => dataset.notices.filter(({ code }) => code === 'ORIGIN'));
    const kept = [...new Map(origins.map((origin) => [origin.message, origin])).values()];
    const message = `Left out, because an excluded dataset has their question: ${excludedCount} of the examples.`;
    return others.length > 0 ? [...kept, { code: 'QUESTIONS_EXCLUDED', message }] : kept;
  }

  // Cut on all that is merged, so that two parts never overlap, whatever else each leaves out.
  const inPart = input.split
    ? await splitOf(
        input.split,
        datasets.map(({ id }) => allExamples(context.database, id)),
      )
    : () => true;
  return {
    batches: drafts(inPart),
    answerType,
    notices,
    hasHiddenLabels: datasets.some(({ hidesLabels }) => hidesLabels),
  };
}
