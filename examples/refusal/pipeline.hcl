variable "pipeline" {
  default = "r0"
}

specialization "year" {
  source   = "fees.nx"
  pipeline = var.pipeline
  static   = { months = 12 }
}
