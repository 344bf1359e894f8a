mock_provider "aws" {}

variables {
  ssh_cidr       = "203.0.113.7/32"
  ssh_public_key = "ssh-ed25519 AAAA a comment"
  disk_iops      = 6000
}

run "only_the_client_reaches_the_database_and_the_exporter" {
  assert {
    condition = alltrue([
      for rule in aws_vpc_security_group_ingress_rule.from_client :
      rule.cidr_ipv4 == null && rule.referenced_security_group_id == aws_security_group.host["client"].id
    ])
    error_message = "A port of the database is open to more than the client."
  }

  assert {
    condition     = alltrue([for rule in aws_vpc_security_group_ingress_rule.ssh : rule.cidr_ipv4 == "203.0.113.7/32" && rule.to_port == 22])
    error_message = "SSH is open to more than the given addresses."
  }

  assert {
    condition     = aws_instance.host["database"].subnet_id == aws_instance.host["client"].subnet_id && aws_instance.host["database"].root_block_device[0].iops == 6000
    error_message = "The hosts are in different zones, or the disk is not the one asked for."
  }

  assert {
    condition     = issensitive(local.password) && terraform_data.password.output == null && !strcontains("${output.copy} ${output.run} ${output.destroy}", nonsensitive(local.password))
    error_message = "The password would be printed."
  }

  assert {
    condition     = startswith(aws_instance.host["database"].user_data, "#!/bin/bash\n") && strcontains(aws_instance.host["database"].user_data, "\nSQL\n")
    error_message = "The set-up script would not run, for its lines have been indented."
  }
}

run "ssh_is_never_open_to_everyone" {
  command = plan

  variables {
    ssh_cidr = "0.0.0.0/0"
  }

  expect_failures = [var.ssh_cidr]
}
