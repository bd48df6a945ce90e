#!/usr/bin/env bash
# Unpacks one of Debian's source packages, with its patches, as WORK/PACKAGE.
#   debian_source.sh WORK PACKAGE
set -euo pipefail
mkdir -p "$1"/apt/{parts,lists/partial}
work=$(cd "$1" && pwd)

# apt with lists of its own, in which the system's archives of Debian give sources.
apt_sources() {
  apt-get -qq -o Dir::Etc::sourcelist=/dev/null -o "Dir::Etc::sourceparts=$work/apt/parts" \
    -o "Dir::State::lists=$work/apt/lists" -o "Dir::Cache=$work/apt" -o "APT::Sandbox::User=$(id -un)" "$@"
}

release=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)
apt-get indextargets --format "deb-src \$(REPO_URI) $release main" 'Origin: Debian' "Codename: $release" |
  sort -u >"$work/apt/parts/debian.list"
apt_sources update

rm -rf "${work:?}/$2" "$work/download"
mkdir "$work/download"
cd "$work/download"
apt_sources source "$2" >/dev/null
mv ./*/ "$work/$2"
rm -r "$work/download"
