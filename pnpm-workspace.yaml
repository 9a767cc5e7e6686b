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
patchedDependencies:
  fuse-native@2.2.6: patches/fuse-native.patch
