variable "attempts" {
  type    = number
  default = 6
}

specialization "payments" {
  source = "retry.nx"
  static = { policy = { attempts = var.attempts, backoff = { Exponential = [100, 2] } } }
}
