#!/bin/sh
# Installs the sprag command for this user, with its completions and man pages.
# SPRAG_PREFIX chooses the place; the default is ~/.local.
set -eu

# A release fills these in, so that each script installs exactly the files that were published with it.
downloads='@DOWNLOADS@'
checksums='@CHECKSUMS@'

fail() {
  printf 'error: %s\n' "$1" >&2
  exit 1
}

sha256() {
  if [ "$(uname -s)" = Darwin ]; then shasum -a 256; else sha256sum; fi | cut -d ' ' -f 1
}

# All in one function, so that a download of this script that was cut short runs nothing.
main() {
  case $downloads in @*) fail "This is only the template. Take install.sh from a release." ;; esac
  platform=$(uname -s | tr '[:upper:]' '[:lower:]')-$(uname -m | sed 's/^arm64$/aarch64/')
  expected=$(printf '%s\n' "$checksums" | sed -n "s/  sprag-$platform\$//p")
  [ -n "$expected" ] || fail "This release has no build for $platform. Install from source with cargo."

  prefix=${SPRAG_PREFIX:-$HOME/.local}
  mkdir -p "$prefix/bin"
  fetched=$(mktemp "$prefix/bin/.sprag.XXXXXX")
  trap 'rm -f "$fetched"' EXIT
  trap 'exit 1' INT TERM
  curl --fail --silent --show-error --location --output "$fetched" "$downloads/sprag-$platform" ||
    fail "The download failed. Nothing was installed."
  [ "$(sha256 <"$fetched")" = "$expected" ] ||
    fail "The download is not the file that was published. Nothing was installed."
  chmod 755 "$fetched"
  version=$("$fetched" version) || fail "This build does not run here. Install from source with cargo."
  sprag=$prefix/bin/sprag
  mv -f "$fetched" "$sprag"

  share=$prefix/share
  mkdir -p "$share/bash-completion/completions" "$share/fish/vendor_completions.d" "$share/zsh/site-functions"
  "$sprag" completions bash >"$share/bash-completion/completions/sprag"
  "$sprag" completions fish >"$share/fish/vendor_completions.d/sprag.fish"
  "$sprag" completions zsh >"$share/zsh/site-functions/_sprag"
  "$sprag" man "$share/man/man1" >/dev/null

  echo "Installed $version as $sprag"
  case :$PATH: in
    *:"$prefix/bin":*) ;;
    *) echo "Add this line to your shell's profile:  export PATH=\"$prefix/bin:\$PATH\"" ;;
  esac
}

main
