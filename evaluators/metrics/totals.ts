import type { EpisodeScore } from '../score-episode.ts';
import type { Observations } from '../statistics/observations.ts';
import { type Measurement, measure } from './measure.ts';
import { METRIC_NAMES, type MetricName, metrics } from './registry.ts';

/** Gathers the scores of a known number of examples. */
export class Totals {
  readonly observations = new Map<MetricName, Observations>();
  readonly tallies: Record<string, number> = {};
  count = 0;

  constructor(private readonly size: number) {}

  add({ observations, tallies }: Pick<EpisodeScore, 'observations' | 'tallies'>): void {
    const slot = this.count++;
    for (const name of METRIC_NAMES) {
      const observation = observations[name];
      if (!observation) continue;
      const { numerators, denominators, classes } = this.observations.get(name) ?? this.#start(name);
      [numerators[slot], denominators[slot], classes[slot] = 0] = observation;
    }
    for (const [name, count] of Object.entries(tallies ?? {})) this.tallies[name] = (this.tallies[name] ?? 0) + count;
  }

  /** Those that have data. */
  metrics(): Measurement[] {
    return METRIC_NAMES.flatMap((name) => {
      const [run, { needs }] = [this.observations.get(name), metrics[name]];
      return (run && (!needs || this.tallies[needs]) && measure(name, [{ runs: [run] }])) || [];
    });
  }

  #start(name: MetricName): Observations {
    const run = {
      numerators: new Float64Array(this.size),
      denominators: new Float64Array(this.size),
      classes: new Uint8Array(this.size),
    };
    this.observations.set(name, run);
    return run;
  }
}
