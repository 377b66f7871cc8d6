import type { EntityManager } from 'typeorm';
import { type Observations, type Sample, select } from '../../evaluators/statistics/observations.ts';
import { Challenge } from './challenge.ts';

/** A challenge's examples in their two parts. A submission covers every example, so positions are slots. */
export class Parts {
  constructor(private readonly publicPositions: number[]) {}

  static async of(database: EntityManager, { id }: Challenge): Promise<Parts> {
    const { publicPositions } = await database.findOneOrFail(Challenge, {
      where: { id },
      select: { id: true, publicPositions: true },
    });
    return new Parts(publicPositions);
  }

  get publicCount(): number {
    return this.publicPositions.length;
  }

  public(run: Observations): Sample {
    return { runs: [select(run, this.publicPositions)] };
  }

  private(run: Observations): Sample {
    const shown = new Set(this.publicPositions);
    return {
      runs: [
        select(
          run,
          [...run.numerators.keys()].filter((slot) => !shown.has(slot)),
        ),
      ],
    };
  }
}
