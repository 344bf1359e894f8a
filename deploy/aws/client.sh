#!/bin/bash
# Makes a Debian host the client. It needs LOGIN, PASSWORD and DATABASE_ADDRESS in its environment.
set -euo pipefail
export DEBIAN_FRONTEND=noninteractive

apt-get update -qq
apt-get install -y -qq --no-install-recommends default-jdk-headless unzip fontconfig fonts-dejavu-core libharfbuzz0b

passwords=$(getent passwd "$LOGIN" | cut -d: -f6)/.pgpass
install -m 600 -o "$LOGIN" /dev/null "$passwords"
echo "$DATABASE_ADDRESS:*:pgduel:pgduel:$PASSWORD" >"$passwords"

# The exporter is the last thing that the database host starts.
for _ in $(seq 120); do
    timeout 2 bash -c ": </dev/tcp/$DATABASE_ADDRESS/9100" 2>/dev/null && exit 0
    sleep 3
done
echo "The database host did not come up. Read /var/log/cloud-init-output.log there." >&2
exit 1
