import { createRequire } from 'node:module';
import { dirname } from 'node:path';

/** Where package.json is, whether this code runs from `src` or from `dist`. */
export const PACKAGE_ROOT = dirname(createRequire(import.meta.url).resolve('errata/package.json'));
