packages:
  - packages/*
  - apps/*
  - e2e
onlyBuiltDependencies:
  - esbuild
ignoredBuiltDependencies:
  - exifreader
  - fuse-native
  - koffi
