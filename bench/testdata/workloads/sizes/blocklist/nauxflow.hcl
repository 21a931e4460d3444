variable "size" {
  type    = number
  default = 100
}

specialization "blocklist" {
  source = "."
  entry  = "find"
  static = { table = gocall("build", var.size) }

  go {
    file = "blocklist_gen.go"
    func = "Find"
  }
}
