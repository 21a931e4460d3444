variable "years" {
  type    = number
  default = 3
}

# `plan` is static, so the residual takes only `units`.
specialization "gold" {
  source   = "price.nx"
  pipeline = "r0" # "r1" also unrolls loops, and writes Go
  static   = { plan = { Doubling = [25, var.years] } }
}
