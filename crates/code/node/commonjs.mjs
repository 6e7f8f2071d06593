// What a TypeScript file of a CommonJS project counts on, though it is loaded as an ES module.

import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import { fileURLToPath } from 'node:url';

export const __filename = fileURLToPath(new URL(import.meta.url).searchParams.get('of') ?? '');
export const __dirname = dirname(__filename);
export const require = createRequire(__filename);
