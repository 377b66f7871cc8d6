import type { Verdict } from '../../../evaluators/labels.ts';
import type { VerdictInput } from './predictions.inputs.ts';

/** The verdict as it is stored, with its step counted from 1, or else what is wrong with it. */
type VerdictCheck = (verdict: VerdictInput, where: string, stepCount: number) => Verdict | string;

/** Checks the verdicts of one submission, in their order. It knows an attempt's length and none of its labels. */
export function verdictCheck(firstStepIs: number): VerdictCheck {
  let first: { where: string; hasProbability: boolean } | undefined;
  return ({ hasError, errorProbability, firstWrongStep, errorTypes }, where, stepCount) => {
    const hasProbability = errorProbability != null;
    first ??= { where, hasProbability };
    if (hasProbability !== first.hasProbability)
      return `there is ${hasProbability ? 'an' : 'no'} error probability, unlike ${first.where}. Give one in every verdict or in none`;
    if (hasProbability && !(errorProbability >= 0 && errorProbability <= 1))
      return `the error probability ${errorProbability} is not between 0 and 1`;
    if (!hasError && (firstWrongStep != null || errorTypes?.length))
      return `the verdict finds no error, yet names ${firstWrongStep != null ? 'a wrong step' : 'error types'}`;
    const step = firstWrongStep == null ? null : firstWrongStep - firstStepIs + 1;
    if (step !== null && (step < 1 || step > stepCount)) {
      return (
        `there is no step ${firstWrongStep} among the attempt's ${stepCount}, counted from ${firstStepIs}. ` +
        `Mend it, or set firstStepIs if you count from ${1 - firstStepIs}`
      );
    }
    return {
      hasError,
      ...(hasProbability && { errorProbability }),
      ...(step !== null && { firstWrongStep: step }),
      ...(errorTypes && { errorTypes: [...new Set(errorTypes)] }),
    };
  };
}
