import { expect, test } from '@jest/globals';
import { passageTerms, queryTerms } from '../../../src/tools/search/terms.ts';

test.each([
  ["Who directed the studio's films in 1994?", ['direct', 'studio', 'film', '1994']],
  ['Café CAFE cafe\u0301 ｃａｆｅ', ['cafe']],
  ['Москва, İstanbul', ['москва', 'istanbul']],
  ['東京都', ['東', '京', '都', '東京', '京都']],
  ['हिन्दी भाषा', ['हिन्दी', 'भाषा']],
  ['The Who', ['the', 'who']],
  [`\0 \ud800 ?! ${'x'.repeat(65)}`, []],
])('the terms of %j', (query, terms) => {
  expect(queryTerms(query)).toEqual(terms);
});

test('a title counts double and keeps its stop words', () => {
  expect(passageTerms({ title: 'The Doors', text: 'It is a band.' })).toEqual(['the', 'the', 'door', 'door', 'band']);
});
