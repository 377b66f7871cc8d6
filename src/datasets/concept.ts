import type { Concept } from '../platform/concept.ts';
import { Dataset, DATASET_PREFIX, datasetScope } from './dataset.ts';
import { DatasetsResolver } from './datasets.resolver.ts';
import { exampleById } from './example-store.ts';
import { Example, EXAMPLE_PREFIX } from './example.ts';
import { datasetExportRoute } from './export.route.ts';

export const datasets: Concept = {
  entities: [Dataset, Example],
  resolvers: [DatasetsResolver],
  routes: datasetExportRoute,
  nodes: { [DATASET_PREFIX]: datasetScope.visible, [EXAMPLE_PREFIX]: exampleById },
};
