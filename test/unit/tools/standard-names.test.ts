import { expect, test } from '@jest/globals';
import { standardCategory, standardIdentifier, standardToolName } from '../../../src/tools/declared/standard-names.ts';

test("names take the forms that ToolBench's servers know", () => {
  expect(['News, Media', 'Health and Fitness'].map(standardCategory)).toEqual(['News_Media', 'Health_and_Fitness']);
  expect(['4D Results', '天气 API', 'From'].map(standardToolName)).toEqual(['get_4d_results', '天气_api', 'from']);
  expect(['/v1/users/{_id}', 'From', 'pageSize'].map(standardIdentifier)).toEqual([
    'v1_users_id',
    'is_from',
    'pagesize',
  ]);
});
