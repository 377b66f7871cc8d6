import { bareQuestion } from '../../evaluators/bare-question.ts';
import type { Question } from '../../evaluators/example.ts';
import { sampleIndexes } from '../../evaluators/statistics/random.ts';
import { DEFAULT_TEMPLATE, type Prompt, templateProblem } from '../../evaluators/strategies/prompt.ts';
import type { Strategy } from '../../evaluators/strategies/strategy.ts';
import { type Dataset, requireQuestions } from '../datasets/dataset.ts';
import { examplesAt, examplesByKey } from '../datasets/example-store.ts';
import type { Example } from '../datasets/example.ts';
import { sharesLabels } from '../datasets/label-policy.ts';
import { invalid, quote, requireBetween } from '../platform/errors.ts';
import type { TeamContext } from '../platform/graphql/context.ts';
import { requireText } from '../platform/text.ts';
import type { PromptInput } from './evaluations.inputs.ts';
import type { PromptSettings } from './settings.ts';

const MAX_SHOTS = 200;
const MAX_PROMPT_LENGTH = 100_000;

export interface FrozenPrompt {
  settings: PromptSettings;
  prompt: Prompt;
  /** The evaluated dataset's examples that serve as shots, and so leave the evaluation. */
  shotPositions: number[];
}

export interface PromptRequest {
  /** The path of the input, for messages. */
  field: string;
  input: PromptInput;
  strategy: Strategy;
  defaultInstruction: string;
  dataset: Dataset;
  seed: number;
}

export async function freezePrompt(context: TeamContext, request: PromptRequest): Promise<FrozenPrompt> {
  const { field, input, strategy, defaultInstruction, dataset } = request;
  const defaultTemplate = strategy.template ?? DEFAULT_TEMPLATE;
  const instruction = requireText(`${field}.instruction`, input.instruction ?? defaultInstruction, MAX_PROMPT_LENGTH);
  const template = requireText(`${field}.template`, input.template ?? defaultTemplate, MAX_PROMPT_LENGTH);
  const problem = templateProblem(template, defaultTemplate);
  if (problem) throw invalid(`${field}.template`, problem);

  const shotKeys = input.shotKeys?.length ? input.shotKeys : null;
  const shotCount = requireBetween(`${field}.shots`, input.shots || (shotKeys?.length ?? 0), 0, MAX_SHOTS);
  if (shotKeys && shotKeys.length !== shotCount) {
    throw invalid(`${field}.shots`, `shots is ${shotCount}, but shotKeys names ${shotKeys.length}. Leave shots out.`);
  }
  if (input.shotsDatasetId && shotCount === 0) {
    throw invalid(`${field}.shots`, 'shotsDatasetId is given, but no shots are asked for. Give shots or shotKeys.');
  }
  const source = await requireQuestions(context, `${field}.shotsDatasetId`, input.shotsDatasetId ?? dataset.id);
  if (shotCount > 0 && !sharesLabels(source))
    throw invalid(
      `${field}.shots`,
      `Shots never come from hidden labels, as those of ${source.name} are. Give another shotsDatasetId.`,
    );
  const shots = shotKeys
    ? await namedShots(context, field, source, shotKeys)
    : await drawnShots(context, request, source, shotCount);
  const unfit = shots.find(({ content }) => !canShow(strategy, content));
  if (unfit)
    throw invalid(
      `${field}.shotKeys`,
      `The example ${quote(unfit.key)} is no worked example for this strategy: it is a failed attempt, or lacks labels.`,
    );
  const isOwn = source.id === dataset.id;
  return {
    settings: {
      instruction: instruction === defaultInstruction ? null : instruction,
      template: template === defaultTemplate ? null : template,
      shots: shotCount,
      shotsDatasetId: isOwn ? null : source.id,
      shotKeys,
    },
    prompt: { instruction, template, shotCount, shots: shots.map(({ content }) => content) },
    shotPositions: isOwn && shotKeys ? shots.map(({ position }) => position) : [],
  };
}

function canShow(strategy: Strategy, shot: Question): boolean {
  return strategy.canShow?.(shot) ?? shot.attempt?.answerIsCorrect !== false;
}

async function namedShots(
  { database }: TeamContext,
  field: string,
  source: Dataset,
  keys: string[],
): Promise<Example[]> {
  const found = new Map((await examplesByKey(database, source.id, keys)).map((example) => [example.key, example]));
  return keys.map((key, index) => {
    const example = found.get(key);
    if (!example) throw invalid(`${field}.shotKeys`, `${source.name} has no example with the key ${quote(key)}.`);
    if (keys.indexOf(key) < index) throw invalid(`${field}.shotKeys`, `shotKeys names ${quote(key)} twice.`);
    return example;
  });
}

/** Draws different questions, and one to spare for the example that is itself among them. */
async function drawnShots(
  { database }: TeamContext,
  request: PromptRequest,
  source: Dataset,
  count: number,
): Promise<Example[]> {
  if (count === 0) return [];
  // The complement of the seed, so that the shots are not the first examples of a `limit`.
  const positions = sampleIndexes(source.exampleCount, 100 + 10 * count, ~request.seed);
  const drawn = (await examplesAt(database, source.id, positions)).filter(({ content }) =>
    canShow(request.strategy, content),
  );
  const distinct = [...new Map(drawn.map((example) => [bareQuestion(example.content.question), example])).values()];
  const available = distinct.length - Number(source.id === request.dataset.id);
  if (available < count) {
    throw invalid(
      `${request.field}.shots`,
      `${source.name} has only ${available} other questions to use as shots. Ask for fewer, or give shotsDatasetId.`,
    );
  }
  return distinct.slice(0, count + 1);
}
