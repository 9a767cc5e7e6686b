#!/usr/bin/env node
// The rest is loaded late, since an old Node would fail on its imports before any check could run.
const [major, minor] = process.versions.node.split('.').map(Number);
if (major > 22 || (major === 22 && minor >= 2) || (major === 20 && minor >= 19)) import('./start.ts');
else {
  console.error(
    `ffs: This is Node ${process.versions.node}. FFS needs Node 20.19 or later (not 21 to 22.1), from https://nodejs.org or your package manager.`,
  );
  process.exitCode = 1;
}
