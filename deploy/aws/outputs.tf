locals {
  client   = "admin@${aws_instance.host["client"].public_ip}"
  database = local.hosts.database.address
}

output "copy" {
  description = "Copies the zip to the client. Run it in the checkout."
  value       = "scp tool/cli/target/pgduel-*.zip ${local.client}:"
}

output "run" {
  description = "Waits for both hosts' set-up, and compares the drivers."
  value       = "ssh ${local.client} 'cloud-init status --wait && unzip -qo pgduel-*.zip && pgduel/bin/pgduel jmh --db postgres://pgduel@${local.database}/pgduel --server-metrics http://${local.database}:9100/metrics'"
}

output "destroy" {
  description = "Removes everything. Both hosts cost money until then."
  value       = "tofu destroy -var zone=${var.zone} -var ssh_cidr=${var.ssh_cidr} -var 'ssh_public_key=${join(" ", slice(split(" ", trimspace(var.ssh_public_key)), 0, 2))}'"
}

output "password" {
  description = "The database's password. The client has it in ~/.pgpass."
  value       = local.password
  sensitive   = true
}
