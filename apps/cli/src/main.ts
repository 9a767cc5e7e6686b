#!/usr/bin/env node
import { run } from './frame/program.ts';

await run(process.argv.slice(2));
