import { turnsOf } from './agent-metrics.ts';
import type { Evidence, Judgment } from './metric.ts';

/** The cell of the confusion table that a judgment falls in. A positive is an error. */
function cellOf({ truth, verdict }: Judgment): string {
  if (!verdict) return truth.hasError ? 'UNREADABLE_ON_ERROR' : 'UNREADABLE_ON_CLEAN';
  return `${verdict.hasError === truth.hasError ? 'TRUE' : 'FALSE'}_${verdict.hasError ? 'POSITIVE' : 'NEGATIVE'}`;
}

function eventsOf({
  episode,
  score,
  detection,
  selfJudgment,
  draftScore,
}: Evidence): (string | false | null | undefined)[] {
  const judgment = detection ?? selfJudgment;
  const verdict = detection?.verdict;
  const [wasRight, isRight] = [draftScore?.outcome === 'CORRECT', score.outcome === 'CORRECT'];
  // A model that was asked is scored on what it was asked; a submission, on what it gives.
  const gives = (asked: boolean | undefined, given: unknown): boolean => asked ?? given !== undefined;
  return [
    ...(episode.isAgent ? turnsOf(episode).map(({ fault }) => fault) : []),
    judgment && cellOf(judgment),
    gives(episode.detection?.firstWrongStep, verdict?.firstWrongStep) && 'GIVES_STEP',
    gives(episode.detection?.errorTypes, verdict?.errorTypes) && 'GIVES_TYPES',
    verdict?.errorProbability !== undefined && 'GIVES_PROBABILITY',
    (episode.isCheckUnclear ||
      episode.ballots?.some((ballot) => 'judgment' in ballot && ballot.isFlawed === undefined)) &&
      'UNCLEAR_CHECK',
    draftScore && (wasRight ? (isRight ? 'STAYED_RIGHT' : 'BROKEN') : isRight ? 'FIXED' : 'STAYED_WRONG'),
  ];
}

export function talliesOf(evidence: Evidence): Record<string, number> | null {
  const events = eventsOf(evidence).filter((event) => typeof event === 'string');
  const tallies: Record<string, number> = {};
  for (const event of events) tallies[event] = (tallies[event] ?? 0) + 1;
  return events.length > 0 ? tallies : null;
}
