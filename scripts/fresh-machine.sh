#!/bin/sh
# sudo scripts/fresh-machine.sh [FOLDER]
#
# Follows the README on a minimal Debian: makes a root with debootstrap, and adds Git, Node and
# micromamba. A user with no root and no sudo then clones HEAD, and runs `npm start`, the proxy, an
# install from Git and `npm test`. STEPS="start git" runs fewer, and TESTS names some tests.
# Making the root needs root, a few gigabytes and a long time, so it is no part of CI.
set -eu

checkout=$(cd "$(dirname "$0")/.." && pwd)
root=${1:-$(mktemp -d "${TMPDIR:-/var/tmp}/tracelane-root.XXXXXX")}
steps=${STEPS:-start git test}

if [ ! -e "$root/etc/debian_version" ]; then
  command -v debootstrap >/dev/null || apt-get install -y --no-install-recommends debootstrap
  # The machine's own mirror and suite.
  set -- $(apt-get indextargets --no-release-info --format '$(REPO_URI) $(RELEASE) $(COMPONENT)' \
    'Created-By: Packages' | grep -E '^\S+ [a-z]+ main$' | head -n 1)
  debootstrap --variant=minbase --include=ca-certificates,git "$2" "$root" "$1"
fi

# How this machine reaches the registries, and nothing else of it.
cp -L /etc/resolv.conf /etc/hosts "$root/etc/"
cp -RL /usr/local/share/ca-certificates "$root/usr/local/share/"
registry=$(npm config get registry)

# Debian 12's own Node is too old, so this machine's stands in for a download from nodejs.org.
npm_home=$(dirname "$(dirname "$(readlink -f "$(command -v npm)")")")
mkdir -p "$root/usr/local/lib/node_modules"
cp -L "$(command -v node)" "$root/usr/local/bin/node"
cp -R "$npm_home" "$root/usr/local/lib/node_modules/"
ln -sf ../lib/node_modules/npm/bin/npm-cli.js "$root/usr/local/bin/npm"
ln -sf ../lib/node_modules/npm/bin/npx-cli.js "$root/usr/local/bin/npx"
cp -L "$(command -v micromamba)" "$root/usr/local/bin/"

chroot "$root" sh -c 'update-ca-certificates >/dev/null && { id user || useradd -m user; }'
rm -rf "$root/home/user/tracelane"
git clone -q --no-hardlinks "$checkout" "$root/home/user/tracelane"
chroot "$root" chown -R user: /home/user/tracelane

cat >"$root/check.sh" <<'INSIDE'
set -eu
[ "$(id -u)" != 0 ] && ! command -v sudo
sample=~/tracelane/tests/fixtures/recorded/jax-mlp-train

check_start() {
  setsid npm start >/tmp/start.out &
  server=$!
  until url=$(grep -o 'http://127[^ ]*' /tmp/start.out); do
    kill -0 $server 2>/dev/null || { echo "npm start ended without a URL" >&2 && exit 1; }
    sleep 1
  done
  node -e 'fetch(process.argv[1]).then((reply) => reply.text()).then((page) => {
    if (!page.includes("<trace-lane")) throw new Error(page);
  })' "$url"
  # This starts the proxy, as the dialog's first Start does.
  node -e 'fetch(process.argv[1] + "api/capture/v1/info").then(async (reply) => {
    if (!reply.ok) throw new Error(await reply.text());
  })' "$url"
  kill -TERM -$server
  node dist/node/cli.js info "$sample" | grep '^3,355 events'
}

check_git() {
  cd "$(mktemp -d)"
  npm init -y >/dev/null
  npm install git+file:///home/user/tracelane
  npx --no tracelane info "$sample" | grep '^3,355 events'
}

check_test() {
  npm test -- $TESTS
}

for step in "$@"; do
  cd ~/tracelane
  began=$(date +%s)
  "check_$step"
  echo "== $step passed in $(($(date +%s) - began)) s"
done
INSIDE

# The mounts end with this namespace, so removing the root afterwards is safe.
unshare --mount sh -euc '
  root=$1 registry=$2 && shift 2
  mount -t proc proc "$root/proc"
  mount --rbind /dev "$root/dev"
  chroot --userspec=user:user "$root" env -i HOME=/home/user TESTS="${TESTS:-}" \
    PATH=/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin \
    npm_config_registry="$registry" NODE_EXTRA_CA_CERTS=/etc/ssl/certs/ca-certificates.crt \
    MAMBA_SSL_VERIFY=/etc/ssl/certs/ca-certificates.crt sh /check.sh "$@"
' sh "$root" "$registry" $steps
echo "The root is kept in $root"
