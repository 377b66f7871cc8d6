import { Float, GraphQLISODateTime, ID, InputType, Int } from 'type-graphql';
import type { MetricName } from '../../evaluators/metrics/registry.ts';
import { SamplingInput, StrategyInput } from '../evaluations/evaluations.inputs.ts';
import { MetricNameEnum } from '../evaluations/metric.ts';
import { PredictionReading } from '../evaluations/predictions/predictions.inputs.ts';
import { NonNull, Nullable, OneOfInput } from '../platform/graphql/decorators.ts';

@InputType({ description: 'A new challenge.' })
export class CreateChallengeInput {
  @NonNull(() => String, 'A name that no other challenge of your team has.')
  name!: string;

  @NonNull(() => ID, 'One of your datasets, imported with `hideLabels`. This makes it PUBLIC.')
  datasetId!: string;

  @Nullable(() => MetricNameEnum, 'By default JUDGMENT_BALANCED_ACCURACY for ATTEMPTS, and ACCURACY for QUESTIONS.')
  metric?: MetricName | null;

  @NonNull(() => String, 'Shown to all.', '')
  description!: string;

  @Nullable(() => GraphQLISODateTime, 'By default now.')
  opensAt?: Date | null;

  @NonNull(() => GraphQLISODateTime, 'When the final ranking shows.')
  closesAt!: Date;

  @NonNull(() => Int, 'Submissions for each team in a day, by UTC.', 5)
  dailyQuota!: number;

  @NonNull(() => Int, 'Submissions for each team in all.', 100)
  totalQuota!: number;

  @NonNull(
    () => Float,
    'The share of the examples behind the live leaderboard. The rest decides the final ranking.',
    0.5,
  )
  publicShare!: number;
}

@InputType({ description: 'Changes to a challenge that has not closed. What is left out stays.' })
export class UpdateChallengeInput {
  @NonNull(() => ID, 'One of your challenges.')
  id!: string;

  @Nullable(() => String, 'A new description.')
  description?: string | null;

  @Nullable(() => GraphQLISODateTime, 'A new start.')
  opensAt?: Date | null;

  @Nullable(() => GraphQLISODateTime, 'A new end. A time that has passed closes it now, for good.')
  closesAt?: Date | null;

  @Nullable(() => Int, 'A new daily quota.')
  dailyQuota?: number | null;

  @Nullable(() => Int, 'A new total quota.')
  totalQuota?: number | null;
}

@InputType({ description: 'Invitations to make.' })
export class CreateInvitationsInput {
  @NonNull(() => ID, 'One of your challenges.')
  challengeId!: string;

  @NonNull(() => Int, 'How many. Each admits one team, so that nobody multiplies their quota.', 1)
  count!: number;
}

@InputType({ description: 'An invitation to take up.' })
export class JoinChallengeInput {
  @NonNull(() => String, 'From the host.')
  invitationCode!: string;

  @Nullable(() => String, 'Without a key: the name of your new team. With a key, leave it out to join as your team.')
  teamName?: string | null;
}

@InputType({ description: 'Outputs or verdicts that were made elsewhere.' })
export class ChallengePredictionsInput extends PredictionReading {}

@InputType({ description: 'One of your models, for the service to run.' })
export class ChallengeRunInput {
  @NonNull(() => ID, 'The model.')
  modelId!: string;

  @Nullable(() => StrategyInput, "By default the one that the challenge's metric needs.")
  strategy?: StrategyInput | null;

  @Nullable(() => SamplingInput, "By default the strategy's own.")
  sampling?: SamplingInput | null;

  @NonNull(() => Int, 'Seeds the sampling and the choice of shots.', 0)
  seed!: number;
}

@OneOfInput('What is submitted.')
export class SubmissionSourceInput {
  @Nullable(() => ChallengePredictionsInput, 'Outputs or verdicts.')
  predictions?: ChallengePredictionsInput;

  @Nullable(() => ChallengeRunInput, 'A registered model.')
  run?: ChallengeRunInput;
}

@InputType({ description: 'Predictions to check.' })
export class CheckSubmissionInput {
  @NonNull(() => ID, 'A challenge that your team has joined.')
  challengeId!: string;

  @NonNull(() => ChallengePredictionsInput, 'As you would submit them.')
  predictions!: ChallengePredictionsInput;
}

@InputType({ description: 'An entry into a challenge.' })
export class SubmitToChallengeInput {
  @NonNull(() => ID, 'An open challenge that your team has joined.')
  challengeId!: string;

  @NonNull(() => String, 'What the leaderboard calls it.')
  name!: string;

  @NonNull(() => SubmissionSourceInput, 'What to score.')
  entry!: SubmissionSourceInput;

  @Nullable(() => String, 'Repeating the mutation with the same key returns the same submission, and costs no quota.')
  idempotencyKey?: string | null;
}

@InputType({ description: 'A submission to stop.' })
export class CancelSubmissionInput {
  @NonNull(() => ID, 'One of your submissions that is still running or paused.')
  id!: string;
}

@InputType({ description: 'A submission to go on with.' })
export class ResumeSubmissionInput {
  @NonNull(() => ID, 'One of your submissions that is paused.')
  id!: string;
}
