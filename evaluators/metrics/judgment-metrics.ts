import { type ErrorType, PAPER_ERROR_TYPES } from '../labels.ts';
import type { Estimand } from '../statistics/observations.ts';
import { aurocPseudoValues, macroF1PseudoValues, majorityValues } from './linearize.ts';
import { type Evidence, type Judgment, type Metric, SHARE } from './metric.ts';

const TWO_CLASSES: Estimand = { ...SHARE, classCount: 2 };
const PSEUDO_VALUES: Estimand = { ...SHARE, isShare: false };

/** An unreadable verdict is wrong. */
const isRight = ({ truth, verdict }: Judgment): number => Number(verdict?.hasError === truth.hasError);

/** The breakdown of the rich-feedback paper's Table 6, for one kind of judgment. `flaw` says what is looked for. */
function breakdown(
  judgmentOf: (evidence: Evidence) => Judgment | null,
  flaw: string,
): Record<'all' | 'onErrors' | 'onClean' | 'balanced' | 'majority', Metric> {
  const metric = (
    meaning: string,
    observe: (judgment: Judgment) => ReturnType<Metric['observe']>,
    more: Partial<Metric> = {},
  ): Metric => ({
    meaning,
    higherIsBetter: true,
    estimand: SHARE,
    observe(evidence) {
      const judgment = judgmentOf(evidence);
      return judgment && observe(judgment);
    },
    ...more,
  });
  const within =
    (hasError: boolean) =>
    (judgment: Judgment): [number, number] =>
      judgment.truth.hasError === hasError ? [isRight(judgment), 1] : [0, 0];
  return {
    all: metric(`The share of right verdicts on whether ${flaw}. An unreadable verdict is wrong.`, (judgment) => [
      isRight(judgment),
      1,
    ]),
    onErrors: metric(`The share of right verdicts where ${flaw}.`, within(true)),
    onClean: metric(`The share of right verdicts, less the cases where ${flaw}.`, within(false)),
    balanced: metric(
      `The mean of the accuracies where ${flaw} and elsewhere. Always giving one verdict scores 0.5.`,
      (judgment) => [isRight(judgment), 1, Number(judgment.truth.hasError)],
      { estimand: TWO_CLASSES },
    ),
    majority: metric(
      `The accuracy of always giving the commoner verdict on whether ${flaw}.`,
      ({ truth }) => [Number(truth.hasError), 1],
      { linearize: majorityValues },
    ),
  };
}

export const detection = breakdown((evidence) => evidence.detection, 'an attempt has an error');
export const selfJudgment = breakdown((evidence) => evidence.selfJudgment, "the model's own answer is wrong");

export const firstWrongStepF1: Metric = {
  meaning: "ProcessBench's harmonic mean of finding the very step on flawed attempts and of passing clean ones.",
  higherIsBetter: true,
  estimand: { ...TWO_CLASSES, combine: 'harmonic' },
  needs: 'GIVES_STEP',
  observe({ detection: judgment }) {
    if (!judgment) return null;
    const { truth, verdict } = judgment;
    if (!truth.hasError) return [isRight(judgment), 1, 0];
    return truth.firstWrongStep === undefined
      ? [0, 0, 1]
      : [Number(verdict?.firstWrongStep === truth.firstWrongStep), 1, 1];
  },
};

const maskOf = (types: ErrorType[] = []): number =>
  PAPER_ERROR_TYPES.reduce((mask, type, bit) => mask | (Number(types.includes(type)) << bit), 0);

export const errorTypeMacroF1: Metric = {
  meaning: "The mean F1 over the rich-feedback paper's four error types, less any that is neither present nor named.",
  higherIsBetter: true,
  estimand: PSEUDO_VALUES,
  needs: 'GIVES_TYPES',
  linearize: macroF1PseudoValues,
  observe({ detection: judgment }) {
    if (!judgment) return null;
    const { truth, verdict } = judgment;
    const isKnown = !truth.hasError || (truth.errors?.length ?? 0) > 0;
    return isKnown ? [maskOf(verdict?.errorTypes), 1, maskOf(truth.errors?.map(({ type }) => type))] : [0, 0];
  },
};

export const judgmentAuroc: Metric = {
  meaning:
    'The chance that a flawed attempt gets a higher error probability than a clean one. A missing one counts as 0.5.',
  higherIsBetter: true,
  estimand: PSEUDO_VALUES,
  needs: 'GIVES_PROBABILITY',
  linearize: aurocPseudoValues,
  observe: ({ detection: judgment }) =>
    judgment && [judgment.verdict?.errorProbability ?? 0.5, 1, Number(judgment.truth.hasError)],
};
