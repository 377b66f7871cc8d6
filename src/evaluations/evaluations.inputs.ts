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

@OneOfInput('How the model is led through each example.')
export class StrategyInput {
  @Nullable(() => PromptInput, 'Ask for the answer alone.')
  direct?: PromptInput;

  @Nullable(() => PromptInput, 'Ask for the reasoning, then the answer.')
  chainOfThought?: PromptInput;

  @Nullable(() => ReactInput, 'Let the model use tools.')
  react?: ReactInput;
}

@InputType({ description: 'How replies are sampled.' })
export class SamplingInput {
  @Nullable(() => Float, 'From 0, the default, to 2.')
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

  @Nullable(() => StrategyInput, 'By default chain of thought.')
  strategy?: StrategyInput | null;

  @Nullable(() => SamplingInput, "By default the strategy's own.")
  sampling?: SamplingInput | null;

  @NonNull(() => Int, 'Seeds the sampling, the choice of shots and the sample of examples.', 0)
  seed!: number;

  @Nullable(() => Int, 'A seeded sample of this many examples.')
  limit?: number | null;

  @Nullable(() => Int, 'Seeds that sample in place of `seed`, so that several seeds can cover the same examples.')
  limitSeed?: number | null;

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
