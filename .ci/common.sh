# shellcheck shell=bash disable=SC2034
# Shared by the scripts in this folder, which source it from the root of the checkout.

tools="${XDG_CACHE_HOME:-$HOME/.cache}/puzzled-ci"
oldest_rust=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
cross_rust="$tools/cross-rust-$oldest_rust"

# Tries a download up to three times.
retry() {
  "$@" || { sleep 5 && "$@"; } || { sleep 30 && "$@"; }
}

# Installs those of the given Debian packages that are missing.
apt_install() {
  local package missing=()
  for package in "$@"; do
    if [ "$(dpkg-query --show --showformat '${db:Status-Status}' "$package" 2>/dev/null)" != installed ]; then
      missing+=("$package")
    fi
  done
  if [ ${#missing[@]} -gt 0 ]; then
    retry apt-get update -qq
    DEBIAN_FRONTEND=noninteractive retry apt-get -o DPkg::Lock::Timeout=600 install -qq \
      --no-install-recommends "${missing[@]}" >/dev/null
  fi
}

# conda_env NAME PACKAGE...: installs packages from conda-forge in $tools/NAME, once.
conda_env() {
  local prefix="$tools/$1"
  shift
  if [ ! -e "$prefix/.complete" ]; then
    retry create_conda_env "$prefix" "$@"
    touch "$prefix/.complete"
  fi
}

create_conda_env() {
  rm -rf "$1"
  micromamba create --quiet --yes --channel conda-forge --prefix "$@"
}

# run_steps "ALL STEPS" [STEP...]: calls the function step_STEP for each step named, or for all.
# A step runs in a subshell, with an empty folder in $scratch.
run_steps() {
  local all=$1 name
  shift
  for name in "$@"; do
    if ! declare -F "step_$name" >/dev/null; then
      echo "no step is called '$name'; the steps are: $all" >&2
      exit 2
    fi
  done
  scratch_root=$(mktemp -d)
  trap 'rm -rf "$scratch_root"' EXIT
  for name in ${*:-$all}; do
    printf '\n== %s %s (at %d s)\n' "$0" "$name" "$SECONDS"
    scratch=$(mktemp -d -p "$scratch_root")
    ("step_$name")
  done
  printf '\n== %s passed (in %d s)\n' "$0" "$SECONDS"
}
