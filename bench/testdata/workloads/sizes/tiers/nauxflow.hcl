variable "size" {
  type    = number
  default = 100
}

specialization "tiers" {
  source = "."
  entry  = "find"
  static = { table = gocall("build", var.size) }

  go {
    file = "tiers_gen.go"
    func = "Find"
  }
}
