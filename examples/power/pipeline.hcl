variable "n" {
  type    = number
  default = 5
}

specialization "power" {
  source   = "power.nx"
  pipeline = "r1"
  static   = { n = var.n }
}
