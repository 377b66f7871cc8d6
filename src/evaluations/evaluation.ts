import { Float, GraphQLISODateTime, Int, ObjectType } from 'type-graphql';
import { Column, CreateDateColumn, Entity, PrimaryColumn } from 'typeorm';
import type { Prompt } from '../../evaluators/strategies/prompt.ts';
import { NonNull, Nullable } from '../platform/graphql/decorators.ts';
import { Node } from '../platform/graphql/node.ts';
import { Notice } from '../platform/graphql/notice.ts';
import type { DeferredJob } from '../platform/queue/job.ts';
import { Progress, RunStatus } from '../platform/run-status.ts';
import { ActionErrorCount, countActionErrors } from './agent.ts';
import { Metric, OutcomeCount } from './metric.ts';
import { type EvaluationPin, labelOf, type Settings } from './settings.ts';

export const EVALUATION_PREFIX = 'evaluation';

@ObjectType({ description: 'What an evaluation has cost.' })
export class Usage {
  @NonNull(() => Int, 'Calls that the model answered.')
  modelCalls!: number;

  @NonNull(() => Int, 'Replies that needed no call of their own.')
  cacheHits!: number;

  @Nullable(() => Float, 'Tokens read in those calls. Null if the endpoint left any call uncounted.')
  promptTokens!: number | null;

  @Nullable(() => Float, 'Tokens written in those calls. Null likewise.')
  completionTokens!: number | null;
}

@ObjectType({ description: 'The sampling values that were really sent. Null is one that the endpoint does not take.' })
export class SentSampling {
  @Nullable(() => Float, 'The temperature.')
  temperature!: number | null;

  @Nullable(() => Float, 'The nucleus share.')
  topP!: number | null;

  @NonNull(() => Int, 'The token limit of each reply.')
  maxTokens!: number;
}

@Entity('evaluation')
@ObjectType({ implements: Node, description: 'One dataset × model × strategy × seed, with its inputs frozen.' })
export class Evaluation {
  @PrimaryColumn('text')
  id!: string;

  /** Always the model's team. */
  @Column('text')
  teamId!: string;

  @Column('text')
  datasetId!: string;

  @Column('text')
  modelId!: string;

  /** Null, like the prompt, for submitted predictions. */
  @Column('json', { nullable: true })
  settings!: Settings | null;

  @Column('text')
  settingsDigest!: string;

  @Column('json', { nullable: true, select: false })
  prompt!: Prompt | null;

  @Column('integer')
  @NonNull(() => Int, 'Seeds the sampling and the choice of shots.')
  seed!: number;

  /** Of the positions that it covers: equal for evaluations of the same examples of a dataset. */
  @Column('text')
  selectionDigest!: string;

  /** Null until the model has been made ready. */
  @Column('json', { nullable: true })
  pin!: EvaluationPin | null;

  @Column('json', { nullable: true })
  @Nullable(() => SentSampling, 'How replies were sampled. Null until it starts.')
  sampling!: SentSampling | null;

  @Column('integer')
  @NonNull(() => Int, "The version of the scorer for its dataset's answer type.")
  scorerVersion!: number;

  @Column('text')
  @NonNull(() => RunStatus, 'Where it stands.')
  status!: RunStatus;

  @Column('text', { nullable: true })
  reason!: string | null;

  /** Tells a job that began before the last resumption that its findings are stale. */
  @Column('integer')
  resumptions!: number;

  @Column('integer')
  total!: number;

  @Column('integer')
  done!: number;

  @Column('integer')
  modelCalls!: number;

  @Column('integer')
  cacheHits!: number;

  @Column('bigint', { nullable: true })
  promptTokens!: number | null;

  @Column('bigint', { nullable: true })
  completionTokens!: number | null;

  @Column('json')
  @NonNull(() => [Metric], 'Empty until it has succeeded: a part of the examples gives no score.')
  metrics!: Metric[];

  @Column('json')
  @NonNull(() => [OutcomeCount], 'How its examples ended. Empty until it has succeeded.')
  outcomes!: OutcomeCount[];

  @Column('json')
  @NonNull(() => [Notice], 'What a reader of its scores should know.')
  notices!: Notice[];

  @Column('text', { nullable: true })
  idempotencyKey!: string | null;

  /** Of the mutation's input, to tell a repeat from a reuse of the idempotency key. */
  @Column('text', { nullable: true })
  inputDigest!: string | null;

  /** The sums of its results' tallies. */
  @Column('json')
  tallies!: Record<string, number>;

  /** Its tools' keys, encrypted, until it succeeds. */
  @Column('bytea', { nullable: true })
  sealedSecrets!: Buffer | null;

  /** Enqueued when it succeeds, for a later concept that waits for it. */
  @Column('json', { nullable: true })
  followUp!: DeferredJob | null;

  @CreateDateColumn({ type: 'timestamptz' })
  @NonNull(() => GraphQLISODateTime, 'When it was started.')
  createdAt!: Date;

  @Column('timestamptz', { nullable: true })
  @Nullable(() => GraphQLISODateTime, 'When it ended.')
  endedAt!: Date | null;

  @NonNull(() => String, 'Its strategy and settings in a few words.')
  label(): string {
    return this.settings ? labelOf(this.settings) : 'submitted predictions';
  }

  @NonNull(() => Boolean, 'Scored from submitted predictions, not from calls that the service made.')
  selfReported(): boolean {
    return this.settings === null;
  }

  @Nullable(
    () => [ActionErrorCount],
    "An agent's faulty actions by kind. Null for other strategies, and until it has succeeded.",
  )
  actionErrors(): ActionErrorCount[] | null {
    return this.metrics.some(({ name }) => name === 'AVERAGE_TURNS') ? countActionErrors(this.tallies) : null;
  }

  @NonNull(() => Progress, 'In examples.')
  progress(): Progress {
    return this;
  }

  @NonNull(() => Usage, 'What it has cost so far.')
  usage(): Usage {
    return this;
  }
}

/** An evaluation whose calls the service makes. */
export type LiveEvaluation = Evaluation & { settings: Settings; prompt: Prompt };
