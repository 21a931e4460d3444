variable "size" {
  type    = number
  default = 100
}

specialization "firewall" {
  source = "."
  entry  = "find"
  static = { table = gocall("build", var.size) }

  go {
    file = "firewall_gen.go"
    func = "Find"
  }
}
