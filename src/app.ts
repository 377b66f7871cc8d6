import type { GraphQLSchema } from 'graphql';
import { climbHandler } from './challenges/climb.ts';
import { challenges } from './challenges/concept.ts';
import { datasets } from './datasets/concept.ts';
import { evaluationJobs, evaluations } from './evaluations/concept.ts';
import { feedback } from './feedback/concept.ts';
import { freezeCollectionHandler } from './feedback/start-collection.ts';
import { files } from './files/concept.ts';
import { leaderboards } from './leaderboards/concept.ts';
import { models } from './models/concept.ts';
import { ModelGateway } from './models/model-gateway.ts';
import type { Config } from './platform/config.ts';
import { type NodeLoaders, nodeResolver } from './platform/graphql/node.ts';
import { buildSchema } from './platform/graphql/schema.ts';
import { startHttpServer } from './platform/http/server.ts';
import { type OnClose, openPlatform, type Platform } from './platform/platform.ts';
import { startWorker } from './platform/queue/worker.ts';
import { contextFactory } from './teams/authenticate.ts';
import { teams } from './teams/concept.ts';

const concepts = [teams, files, datasets, models, evaluations, leaderboards, feedback, challenges];

export const schema: GraphQLSchema = buildSchema([
  nodeResolver(Object.assign({}, ...concepts.map(({ nodes }) => nodes)) as NodeLoaders),
  ...concepts.flatMap(({ resolvers }) => resolvers ?? []),
]);

export type ServiceRole = 'all' | 'api' | 'worker';

export interface Service {
  url: string;
  platform: Platform;
  stop(): Promise<void>;
}

export async function startService(config: Config, role: ServiceRole = 'all'): Promise<Service> {
  const closers: Parameters<OnClose>[0][] = [];
  const onClose: OnClose = (step) => closers.unshift(step);
  async function stop(): Promise<void> {
    const failures: unknown[] = [];
    for (const close of closers.splice(0)) await close().catch((error: unknown) => failures.push(error));
    if (failures.length > 0) throw failures[0];
  }

  try {
    const platform = await openPlatform(
      config,
      concepts.flatMap(({ entities }) => entities ?? []),
      onClose,
    );
    const routes = concepts.flatMap((concept) => concept.routes ?? []);
    const api = role === 'worker' ? null : { schema, routes, createContext: await contextFactory(platform) };
    const url = await startHttpServer(platform, api, onClose);
    if (role !== 'api') {
      const gateway = new ModelGateway(platform);
      onClose(() => gateway.stop());
      onClose(
        await startWorker(platform, [
          ...evaluationJobs(platform, gateway),
          freezeCollectionHandler(platform),
          climbHandler,
        ]),
      );
    }
    return { url, platform, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}
