packages:
  - packages/*
  - bench
  - examples

# Optional peers download large binaries, so they are installed only when asked for.
autoInstallPeers: false

ignoredBuiltDependencies:
  - esbuild
  - msgpackr-extract
