variable "size" {
  type    = number
  default = 100
}

specialization "pathmap" {
  source = "."
  entry  = "find"
  static = { table = gocall("build", var.size) }

  go {
    file = "pathmap_gen.go"
    func = "Find"
  }
}
