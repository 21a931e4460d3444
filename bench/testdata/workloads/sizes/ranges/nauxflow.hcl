variable "size" {
  type    = number
  default = 100
}

specialization "ranges" {
  source = "."
  entry  = "find"
  static = { table = gocall("build", var.size) }

  go {
    file = "ranges_gen.go"
    func = "Find"
  }
}
