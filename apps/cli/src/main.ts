#!/usr/bin/env node
import { exactArguments } from './frame/arguments.ts';
import { run } from './frame/program.ts';

await run(exactArguments());
