packages:
  - packages/*
  - apps/*
  - e2e
onlyBuiltDependencies:
  - esbuild
