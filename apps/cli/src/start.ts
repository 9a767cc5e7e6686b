import { exactArguments } from './frame/arguments.ts';
import { keepHeapRoom } from './frame/heap-room.ts';
import { run } from './frame/program.ts';

// Or Windows would look for ffmpeg and rclone in the working directory first.
if (process.platform === 'win32') process.env.NoDefaultCurrentDirectoryInExePath = '1';
keepHeapRoom();
await run(exactArguments());
