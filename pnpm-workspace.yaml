packages:
  - packages/*
  - apps/*
  - e2e
onlyBuiltDependencies:
  - esbuild
ignoredBuiltDependencies:
  - fuse-native
  - koffi
