# Stands in for `docker compose up -d` and `down`. Its container is a Redis that makes itself a daemon.
set -eu
case $1 in
up)
  echo "$COMPOSE_PROJECT_NAME" >name
  echo "$CACHE_PORT" >port
  redis-server --bind 127.0.0.1 --port "$CACHE_PORT" --save '' --daemonize yes --pidfile "$PWD/pids"
  ;;
down)
  test "$COMPOSE_PROJECT_NAME" = "$(cat name)"
  redis-cli -p "$CACHE_PORT" shutdown nosave
  touch down
  ;;
esac
