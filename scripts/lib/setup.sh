# Sourced by every launcher, with ROOT set to the checkout. It makes a fresh clone runnable with nothing
# but Node, needs no root, and writes nothing to standard output.

TOOLS="${XDG_CACHE_HOME:-${HOME:-$ROOT}/.cache}/ffs/tools"
PATH="$ROOT/node_modules/.bin:$PATH:$TOOLS/bin"
export PATH

say() { printf '%s\n' "$*" >&2; }

die() {
  say "$*"
  exit 1
}

# For a subshell that installs or builds, whose programs have no use for them.
forget_passwords() { unset FFS_PASSWORD FFS_NEW_PASSWORD FFS_OLD_PASSWORD FFS_OWNER_PASSWORD FFS_SHARE_PASSWORD; }

has() { command -v "$1" >/dev/null 2>&1; }

# Replaces the shell with one Node process, so that signals and the process id reach the script itself.
run_ts() { exec node --import "$ROOT/node_modules/tsx/dist/loader.mjs" "$@"; }

require_node() {
  advice='FFS needs Node 20.19 or later (not 21 to 22.1), from https://nodejs.org or your package manager.'
  has node || die "Node is not installed. $advice"
  version=$(node --version)
  case $version in
    v?.* | v1?.* | v20.?.* | v20.1[0-8].* | v21.* | v22.[01].*) die "This is Node $version. $advice" ;;
  esac
}

# Runs the pnpm that package.json names, fetching it into the user's cache unless it is on PATH.
ffs_pnpm() (
  wanted=$(sed -n 's/.*"packageManager": "pnpm@\([0-9.]*\).*/\1/p' "$ROOT/package.json")
  # Asked outside the checkout and off the network, so that a version manager's shim fetches nothing.
  if [ "$(cd / && COREPACK_ENABLE_NETWORK=0 pnpm --version 2>/dev/null </dev/null)" != "$wanted" ]; then
    home="$TOOLS/../pnpm-$wanted"
    if [ ! -x "$home/node_modules/.bin/pnpm" ]; then
      has npm || die 'npm is not installed. It comes with Node, or as the package "npm".'
      mkdir -p "$TOOLS" "$home"
      npm install --prefix "$home" --global=false --dry-run=false --no-audit --no-fund --loglevel=error \
        "pnpm@$wanted" >&2 || die 'Could not fetch pnpm. Check the network and run this again.'
    fi
    PATH="$home/node_modules/.bin:$PATH"
  fi
  cd "$ROOT" && pnpm "$@"
)

is_installed() { cmp -s "$ROOT/pnpm-lock.yaml" "$ROOT/node_modules/.installed-lockfile"; }

install_dependencies() (
  forget_passwords
  # Launchers that start together take turns. The link's target is the process that holds it.
  lock="$ROOT/.installing"
  until ln -s "$$" "$lock" 2>/dev/null; do
    [ -w "$ROOT" ] || die "Cannot install dependencies: $ROOT is not writable."
    holder=$(readlink "$lock") || continue
    if kill -0 "$holder" 2>/dev/null; then sleep 1; else rm -f "$lock"; fi
  done
  trap 'rm -f "$lock"' EXIT
  is_installed && return
  say 'Installing dependencies...'
  ffs_pnpm install --frozen-lockfile --prod=false --config.confirm-modules-purge=false >&2 </dev/null ||
    die 'Could not install the dependencies. Mend what pnpm reports above and run this again.'
  cp "$ROOT/pnpm-lock.yaml" "$ROOT/node_modules/.installed-lockfile"
)

# The real S3 server and rclone, for tests and benchmarks. Fails if one of them is still missing afterwards.
ensure_tools() {
  has weed && has rclone && return
  for conda in micromamba mamba conda; do
    has "$conda" || continue
    say "Installing SeaweedFS and rclone into $TOOLS..."
    rm -rf "$TOOLS"
    "$conda" create --yes --quiet --prefix "$TOOLS" --override-channels --channel conda-forge \
      seaweedfs rclone >&2 </dev/null && break
  done
  has weed && has rclone
}

require_node
is_installed || install_dependencies || exit 1
