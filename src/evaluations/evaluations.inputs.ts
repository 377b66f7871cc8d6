import { Float, ID, InputType, Int } from 'type-graphql';
import { NonNull, Nullable, OneOfInput } from '../platform/graphql/decorators.ts';
import { ToolInput } from '../tools/tools.inputs.ts';

@InputType({ description: 'What the model is told. Each strategy has a default for every part.' })
export class PromptInput {
  @Nullable(() => String, 'The system message. An empty one sends none.')
  instruction?: string | null;

  @Nullable(() => String, "The user's message, with `{{question}}` and optionally `{{choices}}` in it.")
  template?: string | null;

  @NonNull(() => Int, 'Worked examples before the question, drawn by the seed. None is ever the question itself.', 0)
  shots!: number;

  @Nullable(() => ID, 'Where the shots come from. By default the evaluated dataset.')
  shotsDatasetId?: string | null;

  @Nullable(() => [String], 'These very examples as the shots. Those of the evaluated dataset leave the evaluation.')
  shotKeys?: string[] | null;
}

@InputType({ description: 'An agent that thinks, calls a tool and reads the result, turn by turn.' })
export class ReactInput {
  @Nullable(() => PromptInput, 'The list of actions follows the instruction. Shots may be questions or trajectories.')
  prompt?: PromptInput | null;

  @NonNull(() => [ToolInput], 'What it may call.')
  tools!: ToolInput[];

  @NonNull(() => Int, 'Model turns, the finishing one included.', 7)
  maxTurns!: number;

  @NonNull(() => Boolean, "Use the protocol's tool calls in place of `Action: name[argument]`.", false)
  nativeToolCalls!: boolean;
}

@InputType({ description: 'Several chains of thought, whose answers vote.' })
export class SelfConsistencyInput {
  @Nullable(() => PromptInput, 'As for chain of thought.')
  prompt?: PromptInput | null;

  @NonNull(() => Int, 'How many to sample.', 5)
  samples!: number;

  @NonNull(() => Float, 'The vote of a sample that the model judges flawed. At 1 nothing is judged.', 1)
  flawedWeight!: number;
}

@InputType({ description: 'The model names the error in an attempt and corrects it.' })
export class RefinementInput {
  @Nullable(() => PromptInput, 'For the refining turns; its template needs `{{attempt}}`. Shots also serve the draft.')
  prompt?: PromptInput | null;

  @NonNull(() => Int, 'It stops earlier once it finds no error.', 1)
  maxRounds!: number;

  @Nullable(
    () => ID,
    "One of your models to write the first attempt. By default the dataset's attempt, or else the model's own.",
  )
  draftModelId?: string | null;
}

@InputType({ description: 'The model says whether an attempt has an error.' })
export class ErrorDetectionInput {
  @Nullable(() => PromptInput, 'Its template needs `{{attempt}}`. Shots are labelled attempts.')
  prompt?: PromptInput | null;

  @NonNull(() => Boolean, 'Also ask for the types of error.', false)
  errorTypes!: boolean;

  @NonNull(() => Boolean, 'Also ask for the first wrong step.', false)
  firstWrongStep!: boolean;
}

@OneOfInput('How the model is led through each example.')
export class StrategyInput {
  @Nullable(() => PromptInput, 'Ask for the answer alone.')
  direct?: PromptInput;

  @Nullable(() => PromptInput, 'Ask for the reasoning, then the answer.')
  chainOfThought?: PromptInput;

  @Nullable(() => ReactInput, 'Let the model use tools.')
  react?: ReactInput;

  @Nullable(() => SelfConsistencyInput, 'Sample several answers and vote.')
  selfConsistency?: SelfConsistencyInput;

  @Nullable(() => RefinementInput, 'Correct a first attempt.')
  refinement?: RefinementInput;

  @Nullable(() => ErrorDetectionInput, 'Judge the attempts of a dataset of ATTEMPTS.')
  errorDetection?: ErrorDetectionInput;
}

@InputType({ description: 'How replies are sampled.' })
export class SamplingInput {
  @Nullable(() => Float, 'From 0 to 2. By default 0, or 0.7 for self-consistency.')
  temperature?: number | null;

  @Nullable(() => Float, 'Above 0 and up to 1, the default.')
  topP?: number | null;

  @Nullable(() => Int, 'For each reply. By default 1,024, 512 for a ReAct turn, or 16,384 for a reasoning model.')
  maxTokens?: number | null;
}

@InputType({ description: 'A new evaluation.' })
export class StartEvaluationInput {
  @NonNull(() => ID, 'One of your datasets, or a public one.')
  datasetId!: string;

  @NonNull(() => ID, 'One of your models.')
  modelId!: string;

  @Nullable(() => StrategyInput, 'By default error detection for ATTEMPTS, and chain of thought for QUESTIONS.')
  strategy?: StrategyInput | null;

  @Nullable(() => SamplingInput, "By default the strategy's own.")
  sampling?: SamplingInput | null;

  @NonNull(() => Int, 'Seeds the sampling, the choice of shots and the sample of examples.', 0)
  seed!: number;

  @Nullable(() => Int, 'A seeded sample of this many examples.')
  limit?: number | null;

  @Nullable(() => Int, 'Seeds that sample in place of `seed`, so that several seeds can cover the same examples.')
  limitSeed?: number | null;

  @NonNull(
    () => Boolean,
    'Afterwards the model says whether each of its own answers is right. This adds the SELF_JUDGMENT metrics.',
    false,
  )
  judgeOwnAnswers?: boolean;

  @Nullable(() => ID, 'For OPEN answers, one of your models to judge them.')
  judgeModelId?: string | null;

  @Nullable(() => String, 'Repeating the mutation with the same key returns the same evaluation.')
  idempotencyKey?: string | null;
}

@InputType({ description: 'An evaluation to stop.' })
export class CancelEvaluationInput {
  @NonNull(() => ID, 'One of your evaluations.')
  id!: string;
}

@InputType({ description: 'An evaluation to go on with.' })
export class ResumeEvaluationInput {
  @NonNull(() => ID, 'One of your evaluations that is paused, failed or cancelled.')
  id!: string;
}
