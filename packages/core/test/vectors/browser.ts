import { webPlatform } from '../../src/platform/web.ts';
import * as vectors from './run.ts';

Object.assign(globalThis, { vectors, platform: webPlatform });
