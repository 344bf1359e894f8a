variable "ssh_cidr" {
  description = "The addresses that may log in by SSH, such as 203.0.113.7/32."
  type        = string

  validation {
    condition     = can(cidrnetmask(var.ssh_cidr)) && !endswith(var.ssh_cidr, "/0")
    error_message = "Give your own IPv4 addresses as a CIDR block, such as 203.0.113.7/32, and not the whole internet."
  }
}

variable "ssh_public_key" {
  description = "The text of the public key that logs in to both hosts."
  type        = string
}

variable "zone" {
  description = "The availability zone of both hosts. The region follows from it."
  type        = string
  default     = "eu-west-1a"
}

variable "database_type" {
  description = "The instance type of the database host."
  type        = string
  default     = "m7i.large"
}

variable "client_type" {
  description = "The instance type of the host that runs pgduel."
  type        = string
  default     = "c7i.xlarge"
}

variable "architecture" {
  description = "amd64 or arm64, to suit both instance types."
  type        = string
  default     = "amd64"
}

variable "disk_gb" {
  description = "The size of the database's gp3 disk."
  type        = number
  default     = 50
}

variable "disk_iops" {
  description = "The IOPS of that disk."
  type        = number
  default     = 3000
}

variable "postgresql_release" {
  description = "The major release. Debian 12 has 15, and any other comes from the PostgreSQL project's repository."
  type        = number
  default     = 15
}
