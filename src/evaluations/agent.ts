import { Int, ObjectType } from 'type-graphql';
import { type Action, ACTION_FAULTS, type ActionFault, type PassVerdict } from '../../evaluators/conversation.ts';
import type { Step } from '../../evaluators/strategies/react/steps.ts';
import { ActionType } from '../datasets/message.ts';
import { defineEnum, NonNull, Nullable } from '../platform/graphql/decorators.ts';

const ActionErrorKind = defineEnum<ActionFault>('ActionErrorKind', 'What made an action faulty.', {
  NO_ACTION: 'The turn has no readable action.',
  UNKNOWN_TOOL: 'It calls a tool that does not exist.',
  BAD_ARGUMENT: 'The tool rejected its argument.',
});

@ObjectType({ description: 'How often one kind of faulty action occurred.' })
export class ActionErrorCount {
  @NonNull(() => ActionErrorKind, 'The kind.')
  kind!: ActionFault;

  @NonNull(() => Int, 'The turns that had it.')
  count!: number;
}

export function countActionErrors(tallies: Record<string, number>): ActionErrorCount[] {
  return ACTION_FAULTS.map((kind) => ({ kind, count: tallies[kind] ?? 0 }));
}

@ObjectType({ description: 'One turn of an agent.' })
export class AgentStep {
  @NonNull(() => String, 'What it wrote before its action.')
  thought!: string;

  @Nullable(() => ActionType, 'Its first action. Null if it took none.')
  action!: Action | null;

  @Nullable(() => String, 'What it was told. Null after the finishing turn.')
  observation!: string | null;

  @Nullable(() => ActionErrorKind, 'Set if the action was faulty.')
  errorKind?: ActionFault;

  @Nullable(
    () => String,
    'What it wrote after its action, such as an observation of its own making. The episode went on without it.',
  )
  cutOff?: string;
}

export function toAgentStep({ fault, ...step }: Step): AgentStep {
  return { ...step, errorKind: fault };
}

const PassVerdictEnum = defineEnum<PassVerdict>('PassVerdict', "A judge's view of an OPEN answer.", {
  SOLVED: 'Scores 1.',
  UNSURE: 'Scores 0.5.',
  UNSOLVED: 'Scores 0.',
});

@ObjectType({ description: 'How a judge scored an OPEN answer.' })
export class PassJudgment {
  @NonNull(() => PassVerdictEnum, 'Its verdict.')
  verdict!: PassVerdict;

  @NonNull(() => String, 'Its whole reply.')
  reply!: string;
}
