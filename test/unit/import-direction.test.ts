import { spawnSync } from 'node:child_process';
import { copyFileSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { expect, test } from '@jest/globals';

test('every folder of src has an import rule', () => {
  const config = readFileSync('.oxlintrc.json', 'utf8');
  const folders = readdirSync('src').filter((name) => !name.endsWith('.ts'));
  expect(folders.filter((name) => !config.includes(`"src/${name}/**"`))).toEqual([]);
});

test('the linter refuses imports against the direction, and no others', () => {
  const imports = {
    'src/platform/deep/bad.ts': '../../teams/team.ts',
    'src/datasets/bad.ts': '../models/model.ts',
    'src/cli/bad.ts': '../datasets/dataset.ts',
    'evaluators/bad.ts': '../src/platform/errors.ts',
    'src/models/good.ts': '../datasets/dataset.ts',
  };
  const folder = mkdtempSync(join(tmpdir(), 'errata-test-'));
  copyFileSync('.oxlintrc.json', join(folder, '.oxlintrc.json'));
  for (const [path, target] of Object.entries(imports)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), `export { thing } from '${target}';\n`);
  }
  const env = { ...process.env, PATH: `${resolve('node_modules/.bin')}:${process.env.PATH}` };
  const { stdout } = spawnSync('oxlint', ['--format', 'json'], { cwd: folder, env, encoding: 'utf8' });
  rmSync(folder, { recursive: true });
  const refused = JSON.parse(stdout).diagnostics.filter(({ code }) => code.includes('no-restricted-imports'));
  expect(new Set(refused.map(({ filename }) => filename))).toEqual(
    new Set(Object.keys(imports).filter((path) => path.includes('bad'))),
  );
});
