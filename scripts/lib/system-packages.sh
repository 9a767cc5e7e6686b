# The programs that the tests drive for real. Sourced after setup.sh.

# need PACKAGE PROGRAM...: prints the package unless one of the programs is there.
need() {
  package=$1
  shift
  for program; do has "$program" && return; done
  printf '%s ' "$package"
}

# Prints what this machine lacks, by Debian's names.
missing_packages() {
  need chromium chromium google-chrome '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome'
  need firefox-esr firefox-esr firefox /Applications/Firefox.app/Contents/MacOS/firefox
  need gcc cc
  if [ "$(uname)" = Darwin ]; then
    [ -d /Library/Filesystems/macfuse.fs ] || printf 'macfuse '
  else
    [ -f /usr/include/stdio.h ] || printf 'libc6-dev '
    need fuse3 fusermount3
    need attr setfattr
    need davfs2 mount.davfs /sbin/mount.davfs
    need bsdutils script
    need util-linux setpriv
    need procps ps
    need webkit2gtk-driver WebKitWebDriver
    need xvfb xvfb-run
    need xauth xauth
  fi
  for program in ffmpeg fio git litmus rsync sqlite3 unzip; do need "$program" "$program"; done
}

as_root() {
  if [ "$(id -u)" = 0 ]; then
    "$@"
  elif [ -t 0 ]; then
    sudo "$@"
  else
    sudo -n "$@"
  fi
}

apt_install() {
  has apt-get && { [ "$(id -u)" = 0 ] || has sudo; } || return 0
  say "Installing system packages: $*"
  as_root apt-get update -qq >&2 || return 0
  # One name that this distribution lacks would make apt refuse them all.
  offered=$(for package; do LC_ALL=C apt-cache policy "$package" | grep -q 'Candidate: [0-9]' && echo "$package"; done; :)
  # Unquoted, since it is a list of names.
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq --yes --no-install-recommends $offered >&2 || :
}

# The distribution's rclone is years behind the newest. It is only unpacked, so that it stays off the PATH.
ensure_debian_rclone() (
  home="$TOOLS/../debian-rclone"
  [ ! -x "$home/usr/bin/rclone" ] || return 0
  has apt-get && mkdir -p "$TOOLS" "$home" && cd "$home" || return 1
  apt-get download -qq rclone >&2 || { as_root apt-get update -qq >&2 && apt-get download -qq rclone >&2; } || return 1
  dpkg-deb --extract rclone_*.deb . && rm rclone_*.deb
)

# pjdfstest and fsx, which no distribution has. An unoptimised build takes about a minute, once.
ensure_posix_suites() {
  has pjdfstest && has fsx && return
  has cargo || return
  [ -f /usr/include/sys/acl.h ] || apt_install libacl1-dev
  say 'Building pjdfstest and fsx...'
  CARGO_PROFILE_DEV_DEBUG=0 cargo install --quiet --debug --locked --force --root "$TOOLS" \
    pjdfstest@0.2.2 fsx@0.3.2 >&2 </dev/null
}

# Installs what it can, and sets MISSING to one line that names the rest.
ensure_system_packages() {
  MISSING=$(missing_packages)
  if [ -n "$MISSING" ]; then
    apt_install $MISSING
    MISSING=$(missing_packages)
  fi
  ensure_tools || MISSING="$MISSING$(need seaweedfs weed)$(need rclone rclone)"
  ensure_debian_rclone || MISSING="${MISSING}debian-rclone "
  ensure_posix_suites || MISSING="${MISSING}cargo (1.85 or later, to build pjdfstest and fsx)"
  [ -z "$MISSING" ] || MISSING="Tests will fail until these are installed: ${MISSING% }"
}
