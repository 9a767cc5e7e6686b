import { exactArguments } from './frame/arguments.ts';
import { keepHeapRoom } from './frame/heap-room.ts';
import { run } from './frame/program.ts';

keepHeapRoom();
await run(exactArguments());
