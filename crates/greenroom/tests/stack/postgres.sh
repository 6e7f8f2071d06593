# Runs one of PostgreSQL's programs. They refuse to run as root, and Debian keeps them off the PATH.
set -eu
for folder in /usr/lib/postgresql/*/bin; do PATH="$folder:$PATH"; done
mkdir -p "$PGDATA"
if [ "$(id -u)" -eq 0 ]; then
  chown postgres "$PGDATA"
  set -- setpriv --reuid postgres --regid postgres --clear-groups "$@"
fi
exec "$@"
