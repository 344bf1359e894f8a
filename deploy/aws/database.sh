#!/bin/bash
# Makes a Debian host the database. It needs RELEASE, PASSWORD, DATABASE_ADDRESS and CLIENT_ADDRESS in its environment.
set -euo pipefail
export DEBIAN_FRONTEND=noninteractive

apt-get update -qq
apt-get install -y -qq --no-install-recommends postgresql-common prometheus-node-exporter ca-certificates gnupg
if [ -z "$(apt-cache madison "postgresql-$RELEASE")" ]; then
    /usr/share/postgresql-common/pgdg/apt.postgresql.org.sh -y
fi
apt-get install -y -qq --no-install-recommends "postgresql-$RELEASE"

# A default run holds a pool for each of seven contenders, and a run of faults twice as many.
pg_conftool "$RELEASE" main set max_connections 400
echo "listen_addresses = '$DATABASE_ADDRESS'" >"/etc/postgresql/$RELEASE/main/conf.d/pgduel.conf"
echo "host pgduel pgduel $CLIENT_ADDRESS/32 scram-sha-256" >>"/etc/postgresql/$RELEASE/main/pg_hba.conf"
pg_ctlcluster "$RELEASE" main restart

runuser -u postgres -- psql --quiet --set ON_ERROR_STOP=1 <<SQL
set password_encryption = 'scram-sha-256';
create role pgduel login password '$PASSWORD' in role pg_monitor;
create database pgduel owner pgduel;
do \$\$ begin grant pg_checkpoint to pgduel; exception when undefined_object then null; end \$\$;
SQL

echo "ARGS=\"--web.listen-address=$DATABASE_ADDRESS:9100\"" >/etc/default/prometheus-node-exporter
# Without systemd, the package has not started it, and stopping it is an error.
service prometheus-node-exporter stop || true
service prometheus-node-exporter start
