variable "size" {
  type    = number
  default = 100
}

specialization "idmap" {
  source = "."
  entry  = "find"
  static = { table = gocall("build", var.size) }

  go {
    file = "idmap_gen.go"
    func = "Find"
  }
}
