import type { Concept } from '../platform/concept.ts';
import { StoredFile } from './stored-file.ts';
import { uploadRoute } from './upload.route.ts';

export const files: Concept = { entities: [StoredFile], routes: uploadRoute };
